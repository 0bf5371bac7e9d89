/* A saved result has these bytes on either side of it. moments.py checks them. */
#ifndef TESTS_INTEL_SAVED_H
#define TESTS_INTEL_SAVED_H

enum { GUARD_BYTES = 256, POISON = 0x7f }; /* in every type, far outside the works' ranges */

#endif
