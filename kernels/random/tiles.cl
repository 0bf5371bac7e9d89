/* Random tensors of the common forms. */
#include "tiles.cl.h"

COMMON_TILE_FORMS(DEFINE_TILE_KERNEL, )
