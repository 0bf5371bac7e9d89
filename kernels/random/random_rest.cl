/* Flat random fills of integers, of Bernoulli draws, and of every source with no form. */
#include "run.cl.h"

LAST_FORMS(FLAT_KERNEL, )
