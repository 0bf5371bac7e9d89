#ifndef ZEFILL_DPAS_LOWER_H
#define ZEFILL_DPAS_LOWER_H

#include "module.h"

typedef struct {
    words_t words; /* the caller frees `data`; empty when the module has nothing to lower */
    bool lost_debug_info;
    size_t lost_exports; /* functions that no kernel calls, and that could not be lowered */
} lowered_t;

/* Replaces every int8 matrix multiply-add, and fails on whatever else in use needs more than a
 * GPU without a matrix engine has. With `validate` the result passes SPIRV-Tools'
 * validator, without its debug information if it cannot pass with it. */
bool lower_module(module_t *module, bool validate, lowered_t *out);

#endif
