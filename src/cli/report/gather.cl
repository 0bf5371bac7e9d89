/* Each item adds up entries of a table that it picks at random, as the kernels for normals do. No
 * address depends on a value read, so the reads overlap. `reads` is a multiple of 4.
 * gather.c computes the same sums.
 *
 * After a change, run this here:
 *     ocloc compile -q -device tgllp -spv_only -output_no_suffix -output gather -file gather.cl */
__attribute__((intel_reqd_sub_group_size(16))) __kernel void
gather(__global uint *sums, __constant uint4 *table, uint shift, uint reads)
{
    uint item = (uint)get_global_id(0), state = item * item * 0x9e3779b9U + item;
    uint4 sum = 0;
    for (uint i = 0; i < reads / 4; i++) {
#pragma unroll
        for (uint j = 0; j < 4; j++) {
            state = state * 0x915dU + 1;
            sum += table[state >> shift];
        }
    }
    sums[item] = sum.x + sum.y + sum.z + sum.w;
}
