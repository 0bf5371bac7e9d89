#include "prng.h"

#include <string.h>

/* SplitMix64. */
uint64_t prng_next(prng_t *prng)
{
    uint64_t x = prng->state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

int64_t prng_range(prng_t *prng, int64_t low, int64_t high)
{
    uint64_t count = (uint64_t)high - (uint64_t)low + 1, draw = prng_next(prng);
    return (int64_t)((uint64_t)low + (count ? draw % count : draw));
}

bool prng_one_in(prng_t *prng, int n)
{
    return prng_range(prng, 1, n) == 1;
}

void prng_bytes(prng_t *prng, void *out, size_t bytes)
{
    uint8_t *at = out;
    for (; bytes >= sizeof(uint64_t); bytes -= sizeof(uint64_t), at += sizeof(uint64_t)) {
        uint64_t word = prng_next(prng);
        memcpy(at, &word, sizeof word);
    }
    while (bytes--)
        *at++ = (uint8_t)prng_next(prng);
}
