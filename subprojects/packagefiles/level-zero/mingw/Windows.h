/* The loader spells this header with a capital, and MinGW does not. */
#include_next <windows.h>
