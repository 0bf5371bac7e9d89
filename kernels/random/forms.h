/* A form is a kind of source that has kernels of its own. Such a kernel is the general one, but the
 * compiler is told some fields of the source. So forms differ in speed alone.
 *
 * The host sets `source.form` to the first form that fits, or to FORM_any. */
#ifndef ZEFILL_KERNELS_FORMS_H
#define ZEFILL_KERNELS_FORMS_H

#include "source.h"

/* In place of a field that a form leaves open. */
#define ANY 0xffffffffU

/* F(name, method, bits, encoding kind, clamp, X). X is passed through, for lists of kernels.
 * Each of the three lists is a module, since a first call takes time by its module's size. The
 * common forms are what weights and test data are made of. */
#define COMMON_FORMS(F, X)                                                                         \
    F(bits, METHOD_BITS, ANY, ANY, ANY, X)                                                         \
    F(uniform_f32, METHOD_FLOOR32, 32, ENCODING_F32, ANY, X)                                       \
    F(uniform_bf16, METHOD_UNIFORM16, 16, ENCODING_TOP, CLAMP_BOTH, X)                             \
    F(uniform_f16, METHOD_UNIFORM16, 16, ENCODING_SHIFTED, CLAMP_SIZE, X)                          \
    F(normal_f32, METHOD_NORMAL32, 32, ENCODING_F32, CLAMP_NONE, X)                                \
    F(normal_bf16, METHOD_NORMAL32, 16, ENCODING_TOP, CLAMP_NONE, X)                               \
    F(normal_f16, METHOD_NORMAL32, 16, ENCODING_SHIFTED, CLAMP_NONE, X)                            \
    F(normal16_bf16, METHOD_NORMAL16, 16, ENCODING_TOP, CLAMP_NONE, X)

#define FLOAT_FORMS(F, X)                                                                          \
    F(uniform_f64, METHOD_FLOOR64, 64, ENCODING_F64, ANY, X)                                       \
    F(uniform_tf32, METHOD_UNIFORM32, 32, ENCODING_TOP, CLAMP_BOTH, X)                             \
    F(uniform_f8, METHOD_UNIFORM16, 8, ENCODING_SHIFTED, CLAMP_SIZE, X)                            \
    F(uniform16, METHOD_UNIFORM16, ANY, ENCODING_SHIFTED, ANY, X)                                  \
    F(normal_f64, METHOD_NORMAL64, 64, ENCODING_F64, ANY, X)                                       \
    F(normal32_f64, METHOD_NORMAL32, 64, ENCODING_F32, CLAMP_NONE, X)                              \
    F(normal16_f8, METHOD_NORMAL16, 8, ENCODING_SHIFTED, CLAMP_NONE, X)                            \
    F(normal16, METHOD_NORMAL16, ANY, ANY, ANY, X)                                                 \
    F(truncated32, METHOD_TRUNCATED32, ANY, ANY, CLAMP_BOTH, X)                                    \
    F(exponential_f32, METHOD_EXPONENTIAL32, 32, ENCODING_F32, CLAMP_NONE, X)                      \
    F(exponential_bf16, METHOD_EXPONENTIAL32, 16, ENCODING_TOP, CLAMP_NONE, X)                     \
    F(exponential_f16, METHOD_EXPONENTIAL32, 16, ENCODING_SHIFTED, CLAMP_POSITIVE, X)

#define LAST_FORMS(F, X)                                                                           \
    F(integers_f16, METHOD_INTEGERS32, 16, ENCODING_SHIFTED, ANY, X)                               \
    F(integers16_s8, METHOD_INTEGERS16, 8, ENCODING_INTEGER, ANY, X)                               \
    F(integers16, METHOD_INTEGERS16, ANY, ANY, ANY, X)                                             \
    F(integers_s8, METHOD_INTEGERS32, 8, ENCODING_INTEGER, ANY, X)                                 \
    F(integers32, METHOD_INTEGERS32, ANY, ANY, ANY, X)                                             \
    F(integers64, METHOD_INTEGERS64, 32, ANY, ANY, X)                                              \
    F(integers128, METHOD_INTEGERS128, 64, ANY, ANY, X)                                            \
    F(bernoulli8, METHOD_BERNOULLI8, 8, ANY, ANY, X)                                               \
    F(bernoulli16, METHOD_BERNOULLI16, ANY, ANY, ANY, X)                                           \
    F(bernoulli_b8, METHOD_BERNOULLI32, 8, ANY, ANY, X)                                            \
    F(bernoulli_b16, METHOD_BERNOULLI32, 16, ANY, ANY, X)                                          \
    F(bernoulli_b32, METHOD_BERNOULLI32, 32, ANY, ANY, X)                                          \
    F(bernoulli64, METHOD_BERNOULLI64, 64, ANY, ANY, X)                                            \
    F(any, ANY, ANY, ANY, ANY, X)

#define FORMS(F, X) COMMON_FORMS(F, X) FLOAT_FORMS(F, X) LAST_FORMS(F, X)

#define FORM_ENUMERATOR(name, method, bits, kind, clamp, X) FORM_##name,
enum form { FORMS(FORM_ENUMERATOR, ) };

/* The source's `log_parts`, in a way that tells the compiler where it is known. Draws are widened
 * only to the width of their element. */
INLINE uint16_t log_parts_of(const struct source *s)
{
    bool may_have_parts =
        (s->bits == 16 && s->method == METHOD_BERNOULLI16) ||
        (s->bits == 32 && (s->method == METHOD_BERNOULLI32 || s->method == METHOD_INTEGERS32)) ||
        (s->bits == 64 && (s->method == METHOD_BERNOULLI64 || s->method == METHOD_FLOOR64));
    return may_have_parts ? s->log_parts : is_widened(s);
}

/* `source`, with the fields that are not ANY set to the given values. */
INLINE struct source with_fields(struct source source, uint32_t method, uint32_t bits,
                                 uint32_t kind, uint32_t clamp)
{
    if (method != ANY)
        source.method = method;
    if (bits != ANY)
        source.bits = bits;
    if (method != ANY && method > METHOD_MASK)
        source.log_unit = log_unit_of(&source);
    if (method != ANY)
        source.log_parts = log_parts_of(&source);
    if (kind != ANY)
        source.encoding.kind = kind;
    source.encoding.clamp = clamp == ANY ? CLAMP_BOTH : clamp;
    return source;
}

/* as_normal_f32(source) and so on. Each returns a source of its form with the same values, but the
 * compiler then knows what the form fixes. */
#define FORM_FUNCTION(name, method, bits, kind, clamp, X)                                          \
    INLINE struct source as_##name(struct source source)                                           \
    {                                                                                              \
        return with_fields(source, method, bits, kind, clamp);                                     \
    }
FORMS(FORM_FUNCTION, )

#endif
