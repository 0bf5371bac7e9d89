/* Recognises the matrix operations of a module. */
#ifndef ZEFILL_DPAS_FORMS_H
#define ZEFILL_DPAS_FORMS_H

#include "module.h"

/* One overload of intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32. */
typedef struct {
    uint32_t rows;  /* 1, 2, 4 or 8; 0 if this is no form */
    uint32_t width; /* the sub-group size, 8 or 16 */
    bool a_signed, b_signed;
} form_t;

/* Sets forms[id] for each function that imports a form, and returns their number. `forms` is zeroed
 * and has `module->bound` entries. */
size_t find_forms(const module_t *module, form_t *forms);

#endif
