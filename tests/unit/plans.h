#ifndef TESTS_UNIT_PLANS_H
#define TESTS_UNIT_PLANS_H

#include "rig.h"

/* Appends each operation on a tensor, and aborts unless it plans just the elements that it should.
 * `layout` is any that the library accepts, and `ptr` is aligned to its element. */
void require_sound_plans(rig_t *rig, void *ptr, const zefill_layout_t *layout);

#endif
