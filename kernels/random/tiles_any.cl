/* Random tensors of any form. */
#include "tiles.cl.h"

GENERAL_TILE_FORMS(DEFINE_TILE_KERNEL, )
