/* The host's kernel for flat random fills, on x86 processors with AVX2 and FMA. It changes how the
 * conversions compile, and so is the first header of its source file. */
#ifndef ZEFILL_KERNELS_AVX_H
#define ZEFILL_KERNELS_AVX_H

#include "../common/common.h"

/* On Windows, GCC does not align the stack for such vectors. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(ZEFILL_PORTABLE)
#include <immintrin.h>

#define AVX_KERNEL __attribute__((target("avx2,fma,bmi2,lzcnt")))
#undef INLINE
#define INLINE static inline __attribute__((always_inline)) AVX_KERNEL
#undef UNROLL
#define UNROLL _Pragma("GCC unroll 16")

#include "convert.h"
#include "draws.h"
#include "forms.h"

/* Consecutive blocks of the stream, each in two halves. */
struct blocks {
    uint64_t low[HOST_UNITS], high[HOST_UNITS];
};

/* So many independent vectors keep the multipliers busy. */
enum { CHAINS = 4 };
_Static_assert(HOST_UNITS % (CHAINS * 8) == 0, "a maker's last turn fits");

/* Defines a function that makes at least `count` blocks, from that of element `index` on. It is
 * philox() with each word in the low half of a 64-bit lane, which is all that `multiply` reads. */
#define BLOCK_MAKER(name, features, vector, multiply)                                              \
    static __attribute__((target(features))) void name(struct blocks *out, size_t count,           \
                                                       const struct source *s, uint64_t index)     \
    {                                                                                              \
        typedef uint64_t lanes __attribute__((vector_size(sizeof(vector))));                       \
        static const uint64_t places[] = {0, 1, 2, 3, 4, 5, 6, 7};                                 \
        const size_t width = sizeof(lanes) / 8, log_block = s->log_unit + s->log_parts;            \
        lanes zero = {0}, indices, x[CHAINS], y[CHAINS], z[CHAINS], w[CHAINS];                     \
        memcpy(&indices, places, sizeof indices);                                                  \
        indices = (indices << log_block) + index;                                                  \
        for (size_t i = 0; i < count;) {                                                           \
            lanes key0 = zero + s->seed, key1 = key0 >> 32;                                        \
            UNROLL                                                                                 \
            for (int k = 0; k < CHAINS; k++, indices += width << log_block) {                      \
                x[k] = indices >> log_block, y[k] = x[k] >> 32;                                    \
                z[k] = zero + s->subsequence, w[k] = z[k] >> 32;                                   \
            }                                                                                      \
            UNROLL                                                                                 \
            for (int round = 0; round < 10; round++, key0 += 0x9E3779B9U, key1 += 0xBB67AE85U) {   \
                UNROLL                                                                             \
                for (int k = 0; k < CHAINS; k++) {                                                 \
                    lanes a = (lanes)multiply((vector)x[k], (vector)(zero + 0xD2511F53U));         \
                    lanes b = (lanes)multiply((vector)z[k], (vector)(zero + 0xCD9E8D57U));         \
                    x[k] = b >> 32 ^ y[k] ^ key0, y[k] = b;                                        \
                    z[k] = a >> 32 ^ w[k] ^ key1, w[k] = a;                                        \
                }                                                                                  \
            }                                                                                      \
            UNROLL                                                                                 \
            for (int k = 0; k < CHAINS; k++, i += width) {                                         \
                lanes low = (x[k] & UINT32_MAX) | y[k] << 32;                                      \
                lanes high = (z[k] & UINT32_MAX) | w[k] << 32;                                     \
                memcpy(&out->low[i], &low, sizeof low);                                            \
                memcpy(&out->high[i], &high, sizeof high);                                         \
            }                                                                                      \
        }                                                                                          \
    }
BLOCK_MAKER(make_blocks_256, "avx2", __m256i, _mm256_mul_epu32)
BLOCK_MAKER(make_blocks_512, "avx512f", __m512i, _mm512_mul_epu32)

/* From part `first` of the first block on. Where the size of a unit is not known here, the next
 * unit overwrites the excess. */
INLINE void convert_blocks(uint8_t *codes, const struct blocks *blocks, uint32_t first,
                           size_t count, struct source s)
{
    size_t bytes = unit_bytes(&s);
    for (uint32_t i = first; i < first + count; i++, codes += bytes) {
        struct words block =
            words_of(blocks->low[i >> s.log_parts], blocks->high[i >> s.log_parts]);
        struct words unit = convert(&s, part_of(&s, block, i), *normal_table32);
        memcpy(codes, &unit, __builtin_constant_p(bytes) ? bytes : sizeof unit);
    }
}

/* It is not inlined, so that no arithmetic moves past a change of the rounding mode. */
static __attribute__((noinline)) AVX_KERNEL void avx_kernel(uint8_t *codes, size_t count,
                                                            const struct source *s, uint64_t index)
{
    struct blocks blocks;
    uint32_t first = (index >> s->log_unit) % (1U << s->log_parts);
    size_t block_count = ((first + count - 1) >> s->log_parts) + 1;
    if (block_count > CHAINS * 4 && __builtin_cpu_supports("avx512f"))
        make_blocks_512(&blocks, block_count, s, index);
    else
        make_blocks_256(&blocks, block_count, s, index);
    /* These conversions are so short that the tests of the general one would outweigh them. */
    if (s->form == FORM_uniform_f32)
        convert_blocks(codes, &blocks, first, count, as_uniform_f32(*s));
    else if (s->form == FORM_integers64 && s->encoding.kind == ENCODING_INTEGER)
        convert_blocks(codes, &blocks, first, count, as_integers64(*s));
    else if (s->form == FORM_integers128 && s->encoding.kind == ENCODING_INTEGER)
        convert_blocks(codes, &blocks, first, count, as_integers128(*s));
    else
        convert_blocks(codes, &blocks, first, count, *s);
}

static bool run_avx_kernel(uint8_t *codes, size_t count, const struct source *s, uint64_t index)
{
    __builtin_cpu_init(); /* the caller may be a constructor */
    /* Every such processor has lzcnt, for which Clang 14 has no test. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return false;
    unsigned callers_state = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK); /* to nearest, with subnormals, and no traps */
    avx_kernel(codes, count, s, index);
    _mm_setcsr(callers_state);
    return true;
}
#else
#include "portable.h"

static bool run_avx_kernel(uint8_t *codes, size_t count, const struct source *s, uint64_t index)
{
    (void)codes, (void)count, (void)s, (void)index;
    return false;
}
#endif

#endif
