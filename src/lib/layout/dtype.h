#ifndef ZEFILL_LAYOUT_DTYPE_H
#define ZEFILL_LAYOUT_DTYPE_H

#include <zefill/zefill.h>

struct dtype {
    const char *name;
    int bits;
    /* Floats: a sign, the exponent, the mantissa, then `bits` filled up with zeros. */
    int exponent_bits; /* 0 for an integer type */
    int mantissa_bits;
    bool is_signed;
    bool has_infinity;
    bool has_nan;
    double lowest, highest; /* finite */
};

/* Refuses a value that is not a type. */
ze_result_t zf_find_dtype(zefill_dtype_t dtype, const struct dtype **out);

#endif
