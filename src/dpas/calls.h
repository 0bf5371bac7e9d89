/* Follows the calls of a module. */
#ifndef ZEFILL_DPAS_CALLS_H
#define ZEFILL_DPAS_CALLS_H

#include "forms.h"

/* Sets used[id] for the kernels, the exported functions and all that they call. An exported
 * function that holds an obstacle, and that no kernel calls, is left out so that the kernels come
 * through. Returns the number of those. In a module without kernels every export is in use. */
size_t find_used_functions(const module_t *module, const form_t *forms, bool *used);

/* Sets dropped[id] for each function that is not in use, and for every id inside it. */
void drop_unused_functions(const module_t *module, const bool *used, bool *dropped);

/* Lowered code is right at its form's sub-group size alone, and nothing in it tells the compiler
 * so. This appends to `modes` a required size for each kernel that reaches a form and has none. It
 * fails on a kernel that requires another size. */
bool require_sub_group_sizes(module_t *module, const form_t *forms, words_t *modes);

#endif
