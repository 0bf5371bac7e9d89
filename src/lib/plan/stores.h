/* Chooses how the lanes of a box store a run. */
#ifndef ZEFILL_PLAN_STORES_H
#define ZEFILL_PLAN_STORES_H

#include "kernels/tensor/box.h"
#include "plan/plan.h"

#define SECTOR_NIBBLES 64U /* the least that memory moves */

/* The runs of a box. Each starts at `address_nibbles` plus a multiple of `grain_nibbles`. */
struct runs {
    uint64_t length_nibbles;
    uint64_t address_nibbles;
    uint64_t grain_nibbles; /* a power of two, at most LINE_NIBBLES */
    uint64_t pitch_nibbles; /* from one run to the nearest other; 0 if there is none */
};

/* The sides of a byte that some run has without the other side. */
uint8_t zf_lone_sides(struct runs runs);

/* These set the box's lanes and stores. For counting, a lane reads one element or one byte.
 */
void zf_choose_stores(struct box *box, struct runs runs);
void zf_choose_reads(struct box *box, struct runs runs, uint32_t element_nibbles);

#endif
