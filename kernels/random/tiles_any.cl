/* Random tensors of any form. They are a module of their own, so that the common ones load sooner.
 */
#include "tiles.cl.h"

GENERAL_TILE_FORMS(DEFINE_TILE_KERNEL, )
