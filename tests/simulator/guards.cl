/* Kernels that each break one rule, or show one property of the simulator. */
#define KERNEL(name) __kernel void name(__global uint *out, uint first, uint second)

KERNEL(store_at)
{
    out[(int)first + (long)get_global_id(0)] = second;
}

KERNEL(load_at)
{
    out[0] = out[first];
}

KERNEL(store_vector_at_byte)
{
    ((__global uint4 *)((__global uchar *)out + first))[get_global_id(0)] = second;
}

KERNEL(store_without_carry)
{
    uint2 halves = as_uint2((ulong)out);
    halves.x += 4 * get_global_id(0);
    *(__global uint *)as_ulong(halves) = second;
}

KERNEL(add_atomically)
{
    atomic_add(out, second);
}

KERNEL(read_local_at)
{
    volatile __local uint words[64];
    out[get_global_id(0)] = words[first + get_local_id(0)];
}

/* With `first`, each item waits before it reads what its mirror image wrote. */
KERNEL(exchange)
{
    volatile __local uint words[64];
    words[get_local_id(0)] = get_global_id(0);
    if (first)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = words[63 - get_local_id(0)];
}

KERNEL(wait_if_below)
{
    if (get_local_id(0) < first)
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = second;
}

KERNEL(take_cosine)
{
    out[0] = as_uint(native_cos(as_float(first)));
}
