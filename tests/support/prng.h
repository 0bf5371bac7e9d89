/* A seeded generator for test inputs. It has nothing to do with the library's random stream. */
#ifndef TESTS_SUPPORT_PRNG_H
#define TESTS_SUPPORT_PRNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any state is a good seed: `prng_t prng = {42};` */
typedef struct {
    uint64_t state;
} prng_t;

uint64_t prng_next(prng_t *prng);

/* From `low` to `high`, both included. */
int64_t prng_range(prng_t *prng, int64_t low, int64_t high);

bool prng_one_in(prng_t *prng, int n);

void prng_bytes(prng_t *prng, void *out, size_t bytes);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRNG_PICK(prng, array) ((array)[prng_next(prng) % COUNT_OF(array)])

#endif
