/* What lets one header be both C and OpenCL C. */
#ifndef ZEFILL_KERNELS_COMMON_H
#define ZEFILL_KERNELS_COMMON_H

#ifdef __OPENCL_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef int int32_t;
typedef long int64_t;
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")
/* A call that is not inlined moves by-value arguments to private memory. */
#define INLINE static inline __attribute__((always_inline))
#else
#include <platform.h> /* the library's */
#include <stdbool.h>
#define UNROLL
#define INLINE static inline
#endif

/* A launch is a number of teams of TEAM work items. The group size is TEAM, or a smaller power of
 * two where the device or the kernel allows no more, so no kernel may assume it. */
#define TEAM 256U

/* Global ids are 32 bits wide on Intel GPUs, and divide() takes 31. */
#define MAX_TEAMS (0x80000000U / TEAM - 1)

/* Intel's drivers take this much for all the arguments of a kernel, its pointers included. */
#define MAX_ARGUMENT_BYTES 2048

/* A cache line of an Intel GPU. Reads and writes pass through the caches in whole lines. */
#define LINE_BYTES 64U

/* The halves of a byte, as masks. */
enum { LOW_NIBBLE = 0x0f, HIGH_NIBBLE = 0xf0, WHOLE_BYTE = 0xff };

#ifdef __OPENCL_VERSION__
INLINE uint item_index(void)
{
    return (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
}

INLINE uint item_count(void)
{
    return (uint)get_num_groups(0) * (uint)get_local_size(0);
}

/* `value` itself, given any number below 2^31 that differs between items. Intel's compiler would
 * copy a value that it knows to be uniform into the lanes again for every store. */
INLINE uint4 in_lanes(uint4 value, uint varying)
{
    return value | varying >> 31;
}

/* Made from the group alone, so that compilers see that it is uniform. */
INLINE uint team_index(void)
{
    return (uint)get_group_id(0) * (uint)get_local_size(0) / TEAM;
}
#endif

#endif
