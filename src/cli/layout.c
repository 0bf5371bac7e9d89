/* zefill layout */
#include "descriptor.h"
#include "picture.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: zefill layout TAG DIMS [--type TYPE] [--border SIZES] [--json]\n\n"
    "Shows the strides, size and padding of a layout, and draws its last block and its border.\n"
    "It needs no device. TAG is a tag of oneDNN, or a format name of OpenVINO or PyTorch. It may\n"
    "also be descriptors as oneDNN or OpenVINO prints them, or a reorder's whole line from\n"
    "oneDNN's verbose output. DIMS are in logical order whatever the tag, so nhwc too takes\n"
    "N, C, H, W. Leave them out where TAG holds them.\n\n"
    "  --type TYPE     f32 unless this or a descriptor says otherwise\n"
    "  --border SIZES  padding on both sides of the data: one size for each of the DIMS\n"
    "  --before SIZES  padding before the data only\n"
    "  --after SIZES   padding after the data only\n"
    "  --json          the figures as a JSON object, or an array of several; no drawing\n\n"
    "Examples:\n"
    "  zefill layout nChw16c 1x3x224x224\n"
    "  zefill layout OIhw16i16o 60,3,7,7 --type half\n"
    "  zefill layout s8 ABcd4a8b8a4b 1000x1000x7x7\n"
    "  zefill layout f16 b_fs_yx_fsv16 1x19x5x5 --border 0,0,1,1\n"
    "  zefill layout src:f16:p:blocked:aBcd16b::f0 1x3x224x224\n"
    "  zefill layout f16:b_fs_yx_fsv16:32x19x4098:nopad\n";

typedef struct {
    zefill_dtype_t dtype;       /* 0 unless given */
    char *words;                /* the tag, or the descriptors; for free() */
    const char *before, *after; /* NULL unless given */
    text_t dims;
    bool json;
    struct tensor {
        text_t tag;
        zefill_layout_t layout;
        unsigned bordered; /* the dimensions that have a border, as bits */
    } * tensors;
    size_t count;
} request_t;

static void add_word(request_t *request, const char *word)
{
    size_t used = request->words ? strlen(request->words) : 0, bytes = used + strlen(word) + 2;
    request->words = resize(request->words, bytes, 1);
    snprintf(request->words + used, bytes - used, "%s%s", used ? " " : "", word);
}

/* The type may stand among the operands, as in a problem file, and dims may be split. */
static void read_operands(request_t *request, int count, char **operands)
{
    for (int i = 0; i < count; i++) {
        const char *operand = operands[i];
        bool has_dims = *request->dims.text;
        if (!request->dtype && find_dtype(operand))
            request->dtype = find_dtype(operand);
        else if (!request->words && isdigit((unsigned char)*operand))
            break;
        else if (!request->words ||
                 (!has_dims && is_descriptor(request->words) && strchr(operand, ':')))
            add_word(request, operand);
        else if (!has_dims && isalpha((unsigned char)*operand) && i + 1 < count && !request->dtype)
            parse_dtype(request->words, ""); /* two words before the dims, and neither is a type */
        else
            text_append(&request->dims, "%s%s", has_dims ? " " : "", operand);
    }
    if (!request->words || (!*request->dims.text && !is_descriptor(request->words)))
        die(EXIT_USAGE, "layout needs a tag, then dims, as in 'zefill layout nChw16c 1x3x224x224'");
}

static request_t parse_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"type", required_argument, NULL, 't'},   {"dtype", required_argument, NULL, 't'},
        {"border", required_argument, NULL, 'B'}, {"before", required_argument, NULL, 'b'},
        {"after", required_argument, NULL, 'a'},  {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},         {0}};
    request_t request = {0};
    for (int option; (option = next_option(argc, argv, options, help)) != -1;) {
        bool is_before = option == 'b' || option == 'B', is_after = option == 'a' || option == 'B';
        if ((is_before && request.before) || (is_after && request.after))
            die(EXIT_USAGE,
                "a side of the border is given twice; use --border, or --before and --after");
        request.before = is_before ? optarg : request.before;
        request.after = is_after ? optarg : request.after;
        request.dtype = option == 't' ? parse_dtype(optarg, "") : request.dtype;
        request.json |= option == 'j';
    }
    read_operands(&request, argc - optind, argv + optind);
    return request;
}

static void add_tensor(void *context, const char *tag, const zefill_layout_t *layout)
{
    request_t *request = context;
    struct tensor tensor = {.tag = text_of("%s", tag), .layout = *layout};
    if (request->before || request->after)
        tensor.bordered = add_border(&tensor.layout, tag, request->before, request->after, "");
    request->tensors = resize(request->tensors, request->count + 1, sizeof tensor);
    request->tensors[request->count++] = tensor;
}

/* The product of `sizes`, which are the layout's dims or its padded dims. */
static int64_t count_elements(const zefill_layout_t *layout, const int64_t *sizes)
{
    int64_t count = zefill_layout_bytes(layout) != 0;
    for (int d = 0; d < layout->ndims; d++)
        count *= sizes[d];
    return count;
}

static void print_json(const zefill_layout_t *layout, const char *tag)
{
    int64_t blocks[ZEFILL_MAX_DIMS], inner_idxs[ZEFILL_MAX_DIMS];
    for (int i = 0; i < ZEFILL_MAX_DIMS; i++) {
        blocks[i] = zefill_layout_block(layout, i);
        inner_idxs[i] = layout->inner_idxs[i];
    }
    const struct {
        const char *name;
        const int64_t *values;
        int count;
    } lists[] = {
        {"dims", layout->dims, layout->ndims},
        {"padded_dims", layout->padded_dims, layout->ndims},
        {"padded_offsets", layout->padded_offsets, layout->ndims},
        {"blocks", blocks, layout->ndims},
        {"strides", layout->strides, layout->ndims},
        {"inner_blks", layout->inner_blks, layout->inner_nblks},
        {"inner_idxs", inner_idxs, layout->inner_nblks},
    };
    /* A tag that the library took holds nothing that JSON must escape. */
    printf("{\n  \"type\": \"%s\",\n  \"tag\": \"%s\",\n", zefill_dtype_name(layout->dtype), tag);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        printf("  \"%s\": [%s],\n", lists[i].name,
               list_text(lists[i].values, lists[i].count, ", ").text);
    int64_t data = count_elements(layout, layout->dims);
    printf("  \"data_elements\": %lld,\n  \"padding_elements\": %lld,\n", (long long)data,
           (long long)(count_elements(layout, layout->padded_dims) - data));
    printf("  \"bytes\": %zu,\n  \"padding_bytes\": %zu\n}", zefill_layout_bytes(layout),
           zefill_layout_padding_bytes(layout));
}

static void print_dimensions(const zefill_layout_t *layout, bool has_border)
{
    printf("\n  %-3s %10s %10s %6s %13s%s\n", "Dim", "Size", "Padded", "Block", "Outer stride",
           has_border ? "  Before   After" : "");
    for (int d = 0; d < layout->ndims; d++) {
        long long size = layout->dims[d], padded = layout->padded_dims[d];
        long long before = layout->padded_offsets[d];
        printf("  %-3c %10lld %10lld %6lld %13lld", 'a' + d, size, padded,
               (long long)zefill_layout_block(layout, d), (long long)layout->strides[d]);
        if (has_border)
            printf(" %7lld %7lld", before, padded - size - before);
        putchar('\n');
    }
}

static text_t exact_size_text(size_t bytes)
{
    return bytes < KIB ? size_text(bytes) : text_of("%s (%zu B)", size_text(bytes).text, bytes);
}

static void print_sizes(const zefill_layout_t *layout)
{
    printf("\n  Size     %s\n", exact_size_text(zefill_layout_bytes(layout)).text);
    if (!zefill_layout_has_padding(layout)) {
        puts("  Padding  none");
        return;
    }
    int64_t all = count_elements(layout, layout->padded_dims);
    printf("  Padding  %s, %.3g%% of the tensor\n",
           exact_size_text(zefill_layout_padding_bytes(layout)).text,
           100 * (double)(all - count_elements(layout, layout->dims)) / (double)all);
}

/* Draws the dimensions that have a border two at a time, from the last. */
static void print_borders(const zefill_layout_t *layout, unsigned bordered)
{
    int across = -1;
    for (int d = ZEFILL_MAX_DIMS - 1; d >= 0; d--) {
        if (!(bordered >> d & 1))
            continue;
        if (across >= 0)
            print_plane(layout, d, across);
        across = across >= 0 ? -1 : d;
    }
    if (across >= 0)
        print_plane(layout, -1, across);
}

static void print_tensor(const struct tensor *tensor)
{
    const zefill_layout_t *layout = &tensor->layout;
    printf("%s %s %s\n", zefill_dtype_name(layout->dtype), tensor->tag.text,
           list_text(layout->dims, layout->ndims, "x").text);
    print_dimensions(layout, tensor->bordered != 0);
    print_sizes(layout);
    if (count_elements(layout, layout->dims) == 0)
        return;
    if (layout->inner_nblks > 0)
        print_last_block(layout);
    print_borders(layout, tensor->bordered);
}

int layout_command(int argc, char **argv)
{
    request_t request = parse_request(argc, argv);
    if (!read_layouts(request.dtype, request.words, request.dims.text, "", add_tensor, &request))
        die(EXIT_USAGE, "'%.200s' names no layout", request.words);
    bool is_array = request.json && request.count > 1;
    for (size_t i = 0; i < request.count; i++) {
        fputs(is_array ? (i ? ",\n" : "[") : (i ? "\n" : ""), stdout);
        if (request.json)
            print_json(&request.tensors[i].layout, request.tensors[i].tag.text);
        else
            print_tensor(&request.tensors[i]);
    }
    if (request.json)
        puts(is_array ? "]" : "");
    free(request.tensors);
    free(request.words);
    return EXIT_SUCCESS;
}
