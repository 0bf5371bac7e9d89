/* Random tensors of the common forms for f32 and 8-bit integers. */
#include "tiles.cl.h"

WIDE_TILE_FORMS(DEFINE_TILE_KERNEL, )
