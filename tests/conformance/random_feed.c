/* Writes the stream of seed 42 to standard output without end, for a statistical test suite:
 *
 *     zefill-random-feed 1 | dieharder -a -g 200
 *
 * With N above 1, it takes a 32-bit word from each of subsequences 0 to N - 1 in turn. */
#include <stdio.h>
#include <stdlib.h>
#include <zefill/zefill.h>

enum { WORDS = 1 << 14, MOST_SUBSEQUENCES = 1024 };

int main(int argc, char **argv)
{
    static uint32_t part[WORDS], words[WORDS];
    char *end = NULL;
    size_t subsequences = argc == 2 ? strtoul(argv[1], &end, 10) : 0;
    if (subsequences < 1 || subsequences > MOST_SUBSEQUENCES || *end) {
        fprintf(stderr, "usage: zefill-random-feed SUBSEQUENCES (1 to %d)\n", MOST_SUBSEQUENCES);
        return 2;
    }
    size_t each = WORDS / subsequences;
    zefill_random_t random = {.distribution = ZEFILL_BITS, .seed = 42};
    do {
        for (random.subsequence = 0; random.subsequence < subsequences; random.subsequence++) {
            if (zefill_fill_random_host(part, ZEFILL_S32, each, &random) != ZE_RESULT_SUCCESS) {
                fprintf(stderr, "%s\n", zefill_last_error());
                return 1;
            }
            for (size_t i = 0; i < each; i++)
                words[i * subsequences + random.subsequence] = part[i];
        }
        random.offset += each;
    } while (fwrite(words, sizeof *words * each * subsequences, 1, stdout));
    return 0;
}
