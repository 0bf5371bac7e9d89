/* Flat random fills of the other forms. Most programs never need to load this module. */
#include "run.cl.h"

OTHER_FORMS(FLAT_KERNEL, )
FLAT_KERNEL(any, ANY, ANY, ANY, ANY, )
