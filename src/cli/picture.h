/* The drawings of `zefill layout`. Each layout is valid, not empty, and made from a tag. */
#ifndef ZEFILL_CLI_PICTURE_H
#define ZEFILL_CLI_PICTURE_H

#include "cli.h"

/* Draws the last inner block that holds data, in memory order. The layout has inner blocks. */
void print_last_block(const zefill_layout_t *layout);

/* Draws the plane of the dimensions `down` and `across`, by index. With `down` -1 it is a line. */
void print_plane(const zefill_layout_t *layout, int down, int across);

#endif
