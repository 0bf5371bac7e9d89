/* The names of layouts that other runtimes use, spelt as plain tags. */
#ifndef ZEFILL_LAYOUT_NAMES_H
#define ZEFILL_LAYOUT_NAMES_H

#include "error.h"

#define BAD_TAG(tag, format, ...) INVALID("tag \"%.64s\": " format, tag, __VA_ARGS__)

/* It holds 12 letters and 12 blocks of any size. */
enum { MAX_TAG_LENGTH = 255 };

/* A tag that has a letter for each dimension, in capitals if it has blocks, and then the blocks. */
struct spelling {
    char text[MAX_TAG_LENGTH + ZEFILL_MAX_DIMS + 1];
    const char *order; /* its letters in logical order; any past the first `ndims` are unused */
};

/* Spells `tag`, which may be an alias, hold an x, or be a name of OpenVINO. It checks the letters
 * against `ndims`, and the name against the `bits` of an element. It leaves the blocks to the
 * caller. */
ze_result_t zf_spell_tag(struct spelling *out, const char *tag, int ndims, int bits);

/* Not <ctype.h>, whose answers follow the caller's locale. */
static inline bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline char lower(char c)
{
    return (char)(is_capital(c) ? c - 'A' + 'a' : c);
}

/* Where `letter` is among the first `count` of `letters`, in either case, or -1. */
static inline int find_letter(const char *letters, int count, char letter)
{
    for (int i = 0; i < count; i++)
        if (lower(letters[i]) == letter)
            return i;
    return -1;
}

#endif
