/* Reads layouts as people type them, and as oneDNN and OpenVINO print them. A mistake is fatal, as
 * in words.h. */
#ifndef ZEFILL_CLI_DESCRIPTOR_H
#define ZEFILL_CLI_DESCRIPTOR_H

#include "words.h"

/* The layout of `word` with `dims`. The word is a tag, or a descriptor that tells the type too:
 * oneDNN's src:f16:a:blocked:aBcd16b::f0, or OpenVINO's f16:bfyx:1x3x8x8:nopad, for which `dims`
 * is empty. With `dtype` 0, the type is the descriptor's, or else f32. */
zefill_layout_t parse_layout(zefill_dtype_t dtype, const char *word, const char *dims,
                             const char *where);

/* Replaces the layout's outer strides with a list such as "4096,1". */
void set_strides(zefill_layout_t *layout, const char *strides, const char *where);

/* Puts a border around the dense layout of `tag`. Each side is a list such as "0,0,1,1", or NULL.
 * Returns the dimensions that have a border, as bits. */
unsigned add_border(zefill_layout_t *layout, const char *tag, const char *before, const char *after,
                    const char *where);

/* Whether `word` starts a descriptor, or a whole line of oneDNN's verbose output. */
bool is_descriptor(const char *word);

typedef void layout_callback_t(void *context, const char *tag, const zefill_layout_t *layout);

/* Gives `found` the layout of each tensor in `words`, and returns their number. That is one word as
 * above, several descriptors, or a line of oneDNN's verbose output, which has its own dims. */
size_t read_layouts(zefill_dtype_t dtype, const char *words, const char *dims, const char *where,
                    layout_callback_t *found, void *context);

#endif
