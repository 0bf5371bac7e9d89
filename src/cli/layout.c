/* zefill layout */
#include "geometry.h"
#include "problem.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: zefill layout TAG DIMS [--type TYPE]\n\n"
    "Shows the strides, size and padding of a layout, and draws its last block. It needs no\n"
    "device. TAG is a oneDNN format tag. DIMS are in logical order whatever the tag, so nhwc\n"
    "too takes N, C, H, W. TYPE is f32 unless given.\n\n"
    "Examples:\n"
    "  zefill layout nChw16c 1x3x224x224\n"
    "  zefill layout OIhw16i16o 60,3,7,7 --type half\n"
    "  zefill layout s8 ABcd4a8b8a4b 1000x1000x7x7\n";

enum { MAX_COLUMNS = 64, MAX_LINES = 64 };

static void print_dimensions(const geometry_t *geometry)
{
    const zefill_layout_t *layout = geometry->layout;
    printf("\n  %-3s %10s %10s %6s %13s\n", "Dim", "Size", "Padded", "Block", "Outer stride");
    for (int d = 0; d < layout->ndims; d++)
        printf("  %-3c %10lld %10lld %6lld %13lld\n", 'a' + d, (long long)layout->dims[d],
               (long long)layout->padded_dims[d], (long long)geometry->block[d],
               (long long)layout->strides[d]);
}

static text_t exact_size_text(size_t bytes)
{
    return bytes < KIB ? size_text(bytes) : text_of("%s (%zu B)", size_text(bytes).text, bytes);
}

static void print_sizes(const geometry_t *geometry)
{
    printf("\n  Size     %s\n", exact_size_text(zefill_layout_bytes(geometry->layout)).text);
    if (geometry->padding_elements == 0) {
        puts("  Padding  none");
        return;
    }
    double padding = (double)geometry->padding_elements;
    printf("  Padding  %s, %.3g%% of the tensor\n",
           exact_size_text(zefill_layout_padding_bytes(geometry->layout)).text,
           100 * padding / (padding + (double)geometry->data_elements));
}

/* A line holds whole inner blocks where it can, and a space follows each innermost one. */
static void print_last_block(const geometry_t *geometry)
{
    const zefill_layout_t *layout = geometry->layout;
    int last = layout->inner_nblks - 1;
    int64_t group = layout->inner_blks[last], columns = group, start = 0;
    for (int i = last - 1; i >= 0 && columns < 16; i--)
        columns *= layout->inner_blks[i];
    columns = MIN(columns, MAX_COLUMNS);

    text_t name = {""}, ranges = {""};
    for (int i = 0; i <= last; i++)
        text_append(&name, "%lld%c", (long long)layout->inner_blks[i], 'a' + layout->inner_idxs[i]);
    for (int d = 0; d < layout->ndims; d++) {
        start += (geometry->outer[d] - 1) * layout->strides[d];
        if (geometry->block[d] > 1)
            text_append(&ranges, "%s%c = %lld..%lld", *ranges.text ? ", " : "", 'a' + d,
                        (long long)(layout->padded_dims[d] - geometry->block[d]),
                        (long long)layout->padded_dims[d] - 1);
    }
    printf("\nThe last %s block (%s) in memory order; # is data, . is padding:\n\n", name.text,
           ranges.text);

    int64_t shown = MIN(geometry->block_elements, columns * MAX_LINES);
    for (int64_t at = 0; at < shown; at++) {
        if (at % columns == 0)
            printf("%s%6lld  ", at ? "\n" : "", (long long)at);
        else if (at % group == 0)
            putchar(' ');
        putchar(geometry_locate(geometry, start + at) == ELEMENT_PADDING ? '.' : '#');
    }
    putchar('\n');
    if (shown < geometry->block_elements)
        printf("        and %lld more elements\n", (long long)(geometry->block_elements - shown));
}

int layout_command(int argc, char **argv)
{
    static const struct option options[] = {{"type", required_argument, NULL, 't'},
                                            {"dtype", required_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    zefill_dtype_t dtype = 0;
    while (next_option(argc, argv, options, help) != -1)
        dtype = parse_dtype(optarg, "");

    /* The type may stand among the operands, as in a problem file, and dims may be split. */
    const char *tag = NULL;
    text_t dims = {""};
    for (int i = optind; i < argc; i++) {
        if (!dtype && find_dtype(argv[i]))
            dtype = find_dtype(argv[i]);
        else if (!tag && isdigit((unsigned char)*argv[i]))
            break;
        else if (!tag)
            tag = argv[i];
        else if (!*dims.text && isalpha((unsigned char)*argv[i]) && i + 1 < argc && !dtype)
            dtype = parse_dtype(tag, ""); /* two words before the dims, and neither is a type */
        else
            text_append(&dims, "%s%s", *dims.text ? " " : "", argv[i]);
    }
    if (!*dims.text)
        die(EXIT_USAGE, "layout needs a tag, then dims, as in 'zefill layout nChw16c 1x3x224x224'");

    zefill_layout_t layout = parse_layout(dtype ? dtype : ZEFILL_F32, tag, dims.text, "");
    geometry_t geometry = geometry_of(&layout);
    printf("%s %s %s\n", zefill_dtype_name(layout.dtype), tag,
           list_text(layout.dims, layout.ndims, "x").text);
    print_dimensions(&geometry);
    print_sizes(&geometry);
    if (layout.inner_nblks > 0 && geometry.data_elements > 0)
        print_last_block(&geometry);
    return EXIT_SUCCESS;
}
