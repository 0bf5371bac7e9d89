/* Kernels that each break one rule, or show one property of the virtual GPU. */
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

KERNEL(add_on_host)
{
    atomic_add(out, second);
}

KERNEL(read_local_at)
{
    volatile __local uint words[64];
    out[get_global_id(0)] = words[first + get_local_id(0)];
}

KERNEL(read_local_strided)
{
    volatile __local uint words[64 * 17];
    out[get_global_id(0)] = words[first * get_local_id(0)];
}

/* A turn has two instructions for the float pipe, and one for the maths pipe. */
KERNEL(use_pipes)
{
    float x = get_global_id(0);
    __attribute__((opencl_unroll_hint(1))) for (uint turn = 0; turn < first; turn++) x =
        floor(native_sqrt(x * x));
    out[get_global_id(0)] = as_uint(x);
}

/* It keeps more words than a thread has registers for, while some lanes leave its loop early. */
__attribute__((intel_reqd_sub_group_size(32))) KERNEL(spill)
{
    enum { WORDS = 96 };
    uint words[WORDS], sum = 0;
    __attribute__((opencl_unroll_hint)) for (uint i = 0; i < WORDS; i++) words[i] =
        get_global_id(0) + i;
    for (uint turn = 0; turn < first + get_global_id(0) % 3; turn++) {
        __attribute__((opencl_unroll_hint)) for (uint i = 0; i < WORDS; i++) words[i] ^=
            words[(i + WORDS - 1) % WORDS] + i;
    }
    __attribute__((opencl_unroll_hint)) for (uint i = 0; i < WORDS; i++) sum += words[i];
    out[get_global_id(0)] = sum;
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

KERNEL(update_atomically)
{
    int item = get_global_id(0);
    atomic_max((__global int *)out, item - 100);
    atomic_min((__global int *)out + 1, item - 100);
    atomic_max(out + 2, item - 100);
    atomic_cmpxchg(out + 3, 0, second);
    atomic_xchg(out + 4, second);
    atomic_dec(out + 5);
}

__attribute__((overloadable)) ulong intel_get_cycle_counter(void);

KERNEL(read_clock)
{
    out[0] = intel_get_cycle_counter();
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* Instructions that the library's kernels use seldom, or only with some compilers. */
KERNEL(compute)
{
    uint a = get_global_id(0) * first, b = (a ^ a >> 15) * second;
    float x = as_float((b & 0x807fffff) | (100 + a % 48) << 23);
    const uint results[] = {
        clz(a >> b % 32),
        popcount(b),
        rotate(a, b),
        rhadd(a, b),
        mul_hi((int)a, (int)b),
        add_sat((int)a, (int)b),
        sub_sat(a, b),
        convert_uchar_sat((int)b >> 22),
        abs((int)b),
        a / (b >> 12 | 1),
        b >> 5 & 0x7ff,
        (int)(b << 7) >> 20,
        as_uint(floor(x)),
        as_uint(ceil(x)),
        as_uint(rint(x)),
        as_uint(trunc(x)),
        as_uint(clamp(x, 0.0f, 1.0f)),
        convert_int_sat(x * 0x1p14f),
        as_uint(convert_float_rtn(b)),
        as_ushort(convert_half_rte(x)),
        as_ushort(convert_half_rtz(x)),
        (int)rint(1000 * native_sin((float)(a % 7))) + (uint)rint(1000 * native_exp2(a % 5 / 4.0f)),
        as_uint((float)as_half((ushort)(b & 0xfbff))),
    };
    __attribute__((opencl_unroll_hint)) for (uint i = 0; i < sizeof results / sizeof *results; i++)
        out[get_global_id(0) * 32 + i] = results[i];
}
