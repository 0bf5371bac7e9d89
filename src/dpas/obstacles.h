/* An obstacle is anything that a GPU without a matrix engine cannot run, and that has no lowering.
 * Intel's compiler builds some of them for such a GPU without a word, into code that is wrong. */
#ifndef ZEFILL_DPAS_OBSTACLES_H
#define ZEFILL_DPAS_OBSTACLES_H

#include "forms.h"

typedef struct {
    name_t name;
    const char *cause; /* it completes "it is ..." */
} obstacle_t;

/* Finds the first obstacle in the functions that are marked in `reached`, which is by id. */
bool find_obstacle(const module_t *module, const form_t *forms, const bool *reached,
                   obstacle_t *out);

/* The result of `inst` if it is an obstacle, which result_id() may be too old to know; or 0. */
uint32_t obstacle_result_id(inst_t inst);

/* Whether `inst` declares a capability or an extension that serves obstacles alone. */
bool announces_obstacle(inst_t inst);

#endif
