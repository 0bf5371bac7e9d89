/* Follows the calls of a module. */
#ifndef ZEFILL_CLI_DPAS_CALLS_H
#define ZEFILL_CLI_DPAS_CALLS_H

#include "forms.h"

/* Sets dropped[id] for each function that nothing uses, and for every id inside it. Kernels and
 * exported functions are in use. */
void drop_unused_functions(const module_t *module, const form_t *forms, bool *dropped);

/* Lowered code is right at its form's sub-group size alone, and nothing in it tells the compiler
 * so. This appends to `modes` a required size for each kernel that reaches a form and has none. It
 * fails on a kernel that requires another size. */
bool require_sub_group_sizes(module_t *module, const form_t *forms, words_t *modes);

#endif
