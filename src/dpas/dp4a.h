/* Writes the functions that stand in for the matrix built-ins. */
#ifndef ZEFILL_DPAS_DP4A_H
#define ZEFILL_DPAS_DP4A_H

#include "forms.h"

/* What the lowering adds to a module. Start with `bound` set to the module's, and the rest 0. */
typedef struct {
    words_t globals;   /* types and constants, to follow the module's own */
    words_t functions; /* definitions, to follow the module's own */
    uint32_t bound;    /* the next free id */
    uint32_t word_type, byte_type, bytes_type, constants[17]; /* ids, once declared */
} additions_t;

/* Defines the imported function `declaration`, under the same id. The code needs the capabilities
 * Int8 and Groups, and at width 16 SubgroupShuffleINTEL. */
void define_form(additions_t *additions, const module_t *module, inst_t declaration, form_t form);

#endif
