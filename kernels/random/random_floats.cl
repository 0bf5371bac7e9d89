/* Flat random fills of the less common forms for floats. */
#include "run.cl.h"

FLOAT_FORMS(FLAT_KERNEL, )
