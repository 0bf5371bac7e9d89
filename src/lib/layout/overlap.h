/* Whether two elements of a layout lie in the same place. */
#ifndef ZEFILL_LAYOUT_OVERLAP_H
#define ZEFILL_LAYOUT_OVERLAP_H

#include "layout/digit.h"

/* Refuses the digits unless every combination of their values gives another address. Together they
 * span at most MAX_EXTENT elements. */
ze_result_t zf_check_overlap(const struct digit *digits, int count);

#endif
