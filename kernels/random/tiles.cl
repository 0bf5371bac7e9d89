/* Random tensors of the common forms for 16-bit floats and 4-bit integers. */
#include "tiles.cl.h"

NARROW_TILE_FORMS(DEFINE_TILE_KERNEL, )
