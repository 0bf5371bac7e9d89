/* Adds the constants of glibc that the tests use. */
#include_next <math.h>

#define M_LN2l 0.693147180559945309417232121458176568L
#define M_PIl 3.141592653589793238462643383279502884L
