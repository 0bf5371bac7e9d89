/* The values that each release gave. With ON_THE_HOST this is a program that needs no device. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

#include <inttypes.h>
#include <stdlib.h>

#define FNV_BASIS 0xcbf29ce484222325

static uint64_t fnv1a(uint64_t hash, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    return hash;
}

/* Adds the values of a plain fill to `hash`. A device, if one is open, must agree on them. */
static uint64_t hash_fill(uint64_t hash, zefill_dtype_t dtype, zefill_random_t random)
{
    enum { COUNT = 1 << 14 };
    static uint8_t host[COUNT * sizeof(uint64_t)];
    ASSERT_OK(zefill_fill_random_host(host, dtype, COUNT, &random));
    if (gpu.zefill) {
        uint8_t *values = device_values(dtype, COUNT, &random);
        assert_memory_equal(values, host, bytes_of(dtype, COUNT));
        free(values);
    }
    return fnv1a(hash, host, bytes_of(dtype, COUNT));
}

/* The descriptor that gives what `random` gave in release 0.1, by the changelog's steps. */
static zefill_random_t upgraded(zefill_dtype_t dtype, zefill_random_t random)
{
    if (is_narrow_float(dtype))
        random = spelled_out(dtype, random);
    if (random.distribution == ZEFILL_UNIFORM && is_narrow_float(dtype))
        random.distribution = ZEFILL_UNIFORM_FLOOR;
    if (random.distribution == ZEFILL_FINITE && dtype == ZEFILL_BOOL)
        random.distribution = ZEFILL_BITS;
    return random;
}

/* Release 0.1 made these hashes, from each of its pairings of distribution and type. */
static void the_first_release_keeps_its_values(void **state)
{
    static const uint64_t pinned[] = {
        0x88c0826fc99eb5cd, 0x72e16ab064b42c09, 0x68fabf79d78687c9, 0x45e7268f795c6231,
        0x8d3a757968977e42, 0x4dc722c47ea8da8a, 0xda0280baffecf63a,
    };
    for (zefill_distribution_t d = 0; d < COUNT_OF(pinned); d++) {
        uint64_t hash = FNV_BASIS;
        for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_BOOL; dtype++)
            if (can_fill(d, dtype))
                hash = hash_fill(hash, dtype, upgraded(dtype, plain_random(d, dtype)));
        if (hash != pinned[d])
            fail_msg("distribution %d hashes to %#" PRIx64, d, hash);
    }
}

/* A seed's values are promised for every later release, so these numbers never change. */
static void values_are_pinned(void **state)
{
    static const uint64_t pinned[ZEFILL_EXPONENTIAL + 1] = {
        0xf931a2383e512db3, 0x916e2be1b81ebd74, 0xef585ee52b618eb4, 0x69a035ffd375d569,
        0x8d3a757968977e42, 0x8b273fd353dd9752, 0x38d81b9ac75cca5b, 0x45e7268f795c6231,
        0x8657627202357dfd, 0xdcaf7a9f285603a8,
    };
    FOR_EACH_DISTRIBUTION(d)
    {
        uint64_t hash = FNV_BASIS;
        FOR_EACH_DTYPE(dtype)
        {
            if (can_fill(d, dtype))
                hash = hash_fill(hash, dtype, plain_random(d, dtype));
        }
        if (hash != pinned[d])
            fail_msg("distribution %d hashes to %#" PRIx64, d, hash);
    }
}

/* Those of `draw_bits`, which came with release 0.3. */
static void narrow_values_are_pinned(void **state)
{
    static const uint64_t pinned[ZEFILL_EXPONENTIAL + 1] = {
        [ZEFILL_NORMAL] = 0xbaf91e8ce8ad8e7,       [ZEFILL_INTEGERS] = 0x735f560aa183b6e,
        [ZEFILL_BERNOULLI] = 0xfbe9d3026324d96e,   [ZEFILL_TRUNCATED_NORMAL] = 0xb6c65f3153c96ab8,
        [ZEFILL_EXPONENTIAL] = 0xf192f1eb0159a4b7,
    };
    FOR_EACH_DISTRIBUTION(d)
    {
        uint64_t hash = FNV_BASIS;
        FOR_EACH_DTYPE(dtype)
        {
            FOR_EACH_WIDTH(bits, 8, d, dtype)
            {
                hash = hash_fill(hash, dtype, plain_draw(d, dtype, bits));
            }
        }
        if (hash != (pinned[d] ? pinned[d] : FNV_BASIS))
            fail_msg("distribution %d hashes to %#" PRIx64, d, hash);
    }
}

int random_pinned_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_release_keeps_its_values),
        cmocka_unit_test(values_are_pinned),
        cmocka_unit_test(narrow_values_are_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#ifdef ON_THE_HOST
int main(void)
{
    return random_pinned_tests();
}
#endif
