/* Recognises the matrix operations of a module. */
#ifndef ZEFILL_CLI_DPAS_FORMS_H
#define ZEFILL_CLI_DPAS_FORMS_H

#include "module.h"

/* One overload of intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32. */
typedef struct {
    uint32_t rows;  /* 1, 2, 4 or 8; 0 if this is no form */
    uint32_t width; /* the sub-group size, 8 or 16 */
    bool a_signed, b_signed;
} form_t;

/* Sets forms[id] for each function that imports a form, and counts them. `forms` is zeroed and has
 * `module->bound` entries. Fails on any other matrix operation. */
bool find_forms(module_t *module, form_t *forms, size_t *count);

#endif
