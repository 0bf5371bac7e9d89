#include "picture.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 64, MAX_LINES = 64, MAX_WHOLE_RUN = 16, SHOWN_AT_EACH_END = 3 };

/* A line holds whole inner blocks where it can, and a space follows each innermost one. */
void print_last_block(const zefill_layout_t *layout)
{
    int last = layout->inner_nblks - 1;
    int64_t group = layout->inner_blks[last], columns = group, start = 0, elements = 1;
    for (int i = last - 1; i >= 0 && columns < 16; i--)
        columns *= layout->inner_blks[i];
    columns = MIN(columns, MAX_COLUMNS);

    text_t name = {""}, ranges = {""};
    for (int i = 0; i <= last; i++)
        text_append(&name, "%lld%c", (long long)layout->inner_blks[i], 'a' + layout->inner_idxs[i]);
    for (int d = 0; d < layout->ndims; d++) {
        int64_t block = zefill_layout_block(layout, d);
        int64_t number = (layout->padded_offsets[d] + layout->dims[d] - 1) / block;
        start += number * layout->strides[d];
        elements *= block;
        if (block > 1)
            text_append(&ranges, "%s%c = %lld..%lld", *ranges.text ? ", " : "", 'a' + d,
                        (long long)number * block, (long long)(number + 1) * block - 1);
    }
    printf("\nThe last %s block with data (%s) in memory order; # is data, . is padding:\n\n",
           name.text, ranges.text);

    int64_t shown = MIN(elements, columns * MAX_LINES), found[MAX_COLUMNS * MAX_LINES];
    if (zefill_layout_locate(layout, start, (size_t)shown, found) != ZE_RESULT_SUCCESS)
        die(EXIT_FAILURE, "%s", zefill_last_error());
    for (int64_t at = 0; at < shown; at++) {
        if (at % columns == 0)
            printf("%s%6lld  ", at ? "\n" : "", (long long)at);
        else if (at % group == 0)
            putchar(' ');
        putchar(found[at] == ZEFILL_PADDING ? '.' : '#');
    }
    putchar('\n');
    if (shown < elements)
        printf("        and %lld more elements\n", (long long)(elements - shown));
}

static bool is_data(const zefill_layout_t *layout, int dim, int64_t index)
{
    return index >= layout->padded_offsets[dim] &&
           index < layout->padded_offsets[dim] + layout->dims[dim];
}

/* The next index to draw. The middle of a long run of data or of padding is left out. */
static int64_t next_shown(const zefill_layout_t *layout, int dim, int64_t index)
{
    const int64_t edges[] = {0, layout->padded_offsets[dim],
                             layout->padded_offsets[dim] + layout->dims[dim],
                             layout->padded_dims[dim]};
    for (size_t i = 1; i < COUNT_OF(edges); i++)
        if (edges[i] - edges[i - 1] > MAX_WHOLE_RUN &&
            index + 1 == edges[i - 1] + SHOWN_AT_EACH_END)
            return edges[i] - SHOWN_AT_EACH_END;
    return index + 1;
}

static void print_line(const zefill_layout_t *layout, int dim, int64_t label, bool has_data)
{
    printf("%6lld  ", (long long)label);
    for (int64_t index = 0, next; index < layout->padded_dims[dim]; index = next) {
        next = next_shown(layout, dim, index);
        printf("%c%s", has_data && is_data(layout, dim, index) ? '#' : '.',
               next > index + 1 ? "~" : "");
    }
    putchar('\n');
}

void print_plane(const zefill_layout_t *layout, int down, int across)
{
    printf("\nThe border, with %s%c across; # is data, . is padding, ~ is more of the same:\n\n",
           down < 0 ? "" : text_of("%c down and ", 'a' + down).text, 'a' + across);
    if (down < 0) {
        print_line(layout, across, 0, true);
        return;
    }
    for (int64_t index = 0, next; index < layout->padded_dims[down]; index = next) {
        next = next_shown(layout, down, index);
        print_line(layout, across, index, is_data(layout, down, index));
        if (next > index + 1)
            puts("     ~");
    }
}
