/* The host's own kernel, compiled apart from the conversions that any processor can run. */
#include "kernels/random/avx.h"

bool zf_make_units_in_vectors(uint8_t *codes, size_t count, const struct source *s, uint64_t index)
{
    return run_avx_kernel(codes, count, s, index);
}
