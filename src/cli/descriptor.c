#include "descriptor.h"

#include <ctype.h>
#include <string.h>

/* What one word says about a layout. */
typedef struct {
    text_t word;          /* for messages */
    text_t tag;           /* as the library takes it */
    zefill_dtype_t dtype; /* 0 unless the word tells */
    text_t dims, strides; /* empty unless the word tells */
} layout_word_t;

static _Noreturn void bad_descriptor(const char *word, const char *where, const char *cause)
{
    die(EXIT_USAGE, "%sdescriptor '%s': %s", where, word, cause);
}

/* In older releases the argument's name and its type are one field, as in diff_src_f32. */
static zefill_dtype_t parse_named_dtype(const char *field, const char *where)
{
    const char *name = field;
    while (!find_dtype(name) && strchr(name, '_'))
        name = strchr(name, '_') + 1;
    return parse_dtype(name, where);
}

/* OpenVINO prints TYPE:FORMAT:DIMS:nopad, with no dims for a scalar. */
static layout_word_t parse_openvino(const char *const *fields, const char *word, const char *where)
{
    if (strcmp(fields[3], "nopad") != 0)
        bad_descriptor(word, where,
                       "it has a border, but does not tell how much; give 'zefill layout' the "
                       "format and --border");
    return (layout_word_t){.tag = text_of("%s", fields[1]),
                           .dtype = parse_dtype(fields[0], where),
                           .dims = text_of("%s", *fields[2] ? fields[2] : "1")};
}

/* oneDNN prints [NAME:]TYPE:PROPERTIES:blocked:TAG:[STRIDES:]fFLAGS, and then any extras. The flags
 * tell of what follows the tensor, such as a compensation buffer. */
static layout_word_t parse_descriptor(const char *word, const char *where)
{
    enum { MAX_FIELDS = 8 };
    text_t copy = text_of("%s", word);
    const char *fields[MAX_FIELDS];
    char *at = copy.text;
    for (int i = 0; i < MAX_FIELDS; i++) {
        fields[i] = at;
        at += strcspn(at, ":");
        if (*at)
            *at++ = '\0';
    }
    if (strstr(fields[3], "pad"))
        return parse_openvino(fields, word, where);
    int kind = strcmp(fields[2], "blocked") == 0 ? 2 : 3;
    if (strcmp(fields[kind], "blocked") != 0)
        bad_descriptor(word, where,
                       "only one of the kind 'blocked' tells where elements lie, as in "
                       "src:f16:a:blocked:aBcd16b::f0");

    const char *properties = fields[kind - 1], *after_tag = fields[kind + 2];
    bool tells_strides = *after_tag != 'f';
    if (strchr(properties, 'o'))
        bad_descriptor(word, where,
                       "the 'o' marks padding before the data, but not how much; give "
                       "'zefill layout' the tag and --before");
    if (strchr(properties, '0') && !tells_strides)
        bad_descriptor(word, where,
                       "the '0' marks a view, and this oneDNN does not print its strides");
    return (layout_word_t){.tag = text_of("%s", fields[kind + 1]),
                           .dtype = parse_named_dtype(fields[kind - 2], where),
                           .strides = text_of("%s", tells_strides ? after_tag : "")};
}

/* A name may be pasted from source code, with its scope, its quotes and a comma. */
static text_t bare_word(const char *word, size_t length)
{
    static const char *const prefixes[] = {"tag::", "format::", "dnnl_", "torch."};
    while (length && strchr("\"',", word[length - 1]))
        length--;
    text_t copy = text_of("%.*s", (int)length, word);
    const char *start = copy.text + strspn(copy.text, "\"'");
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strstr(start, prefixes[i]))
            start = strstr(start, prefixes[i]) + strlen(prefixes[i]);
    return text_of("%s", start);
}

static bool is_verbose_line(const char *words)
{
    return strstr(words, "_verbose,") != NULL;
}

bool is_descriptor(const char *word)
{
    return is_verbose_line(word) || strchr(bare_word(word, strcspn(word, BLANKS)).text, ':');
}

static layout_word_t parse_word(const char *word, size_t length, const char *where)
{
    const text_t bare = bare_word(word, length);
    layout_word_t format =
        strchr(bare.text, ':') ? parse_descriptor(bare.text, where) : (layout_word_t){.tag = bare};
    format.word = bare;
    /* Capitals mark blocked dimensions, so in a tag with no blocks, as NCHW, they mean nothing. */
    if (!format.tag.text[strspn(format.tag.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
        for (char *c = format.tag.text; *c; c++)
            *c = (char)tolower((unsigned char)*c);
    return format;
}

void set_strides(zefill_layout_t *layout, const char *strides, const char *where)
{
    if (parse_dims(layout->strides, strides, where) != layout->ndims)
        die(EXIT_USAGE, "%sit does not have one stride for each of the dims", where);
    if (zefill_layout_check(layout, SIZE_MAX) != ZE_RESULT_SUCCESS)
        die(EXIT_USAGE, "%s%s", where, zefill_last_error());
}

static void parse_side(int64_t *sizes, const char *text, int ndims, const char *where)
{
    if (text && parse_dims(sizes, text, text_of("%sthe border's ", where).text) != ndims)
        die(EXIT_USAGE,
            "%sthe border '%s' needs one size for each of the %d dims; 0,0,1,1 puts one "
            "pixel around an image",
            where, text, ndims);
}

unsigned add_border(zefill_layout_t *layout, const char *tag, const char *before_text,
                    const char *after_text, const char *where)
{
    zefill_layout_t dense;
    if (zefill_layout_from_tag(&dense, layout->dtype, layout->ndims, layout->dims, tag) !=
            ZE_RESULT_SUCCESS ||
        memcmp(dense.strides, layout->strides, sizeof dense.strides) != 0)
        die(EXIT_USAGE, "%sa layout with its own strides has no room for a border", where);
    int64_t before[ZEFILL_MAX_DIMS] = {0}, after[ZEFILL_MAX_DIMS] = {0};
    parse_side(before, before_text, layout->ndims, where);
    parse_side(after, after_text, layout->ndims, where);
    if (zefill_layout_with_border(layout, dense.dtype, dense.ndims, dense.dims, tag, before,
                                  after) != ZE_RESULT_SUCCESS)
        die(EXIT_USAGE, "%s%s", where, zefill_last_error());
    unsigned bordered = 0;
    for (int d = 0; d < layout->ndims; d++)
        bordered |= (unsigned)(before[d] || after[d]) << d;
    return bordered;
}

static zefill_layout_t make_layout(zefill_dtype_t dtype, const layout_word_t *format,
                                   const char *dims, const char *where)
{
    const char *word = format->word.text;
    if (dtype && format->dtype && dtype != format->dtype)
        bad_descriptor(word, where,
                       text_of("its type is %s, not %s", zefill_dtype_name(format->dtype),
                               zefill_dtype_name(dtype))
                           .text);
    if (!*dims == !*format->dims.text)
        bad_descriptor(word, where,
                       *dims ? "it has its own dims" : "its dims must follow, as 1x3x224x224");
    dtype = dtype ? dtype : format->dtype ? format->dtype : ZEFILL_F32;
    int64_t values[ZEFILL_MAX_DIMS];
    int ndims = parse_dims(values, *dims ? dims : format->dims.text, where);
    zefill_layout_t layout;
    if (zefill_layout_from_tag(&layout, dtype, ndims, values, format->tag.text) !=
        ZE_RESULT_SUCCESS)
        die(EXIT_USAGE, "%s%s", where, zefill_last_error());
    if (*format->strides.text)
        set_strides(&layout, format->strides.text,
                    text_of("%sdescriptor '%s': ", where, word).text);
    return layout;
}

zefill_layout_t parse_layout(zefill_dtype_t dtype, const char *word, const char *dims,
                             const char *where)
{
    layout_word_t format = parse_word(word, strlen(word), where);
    return make_layout(dtype, &format, dims, where);
}

/* A verbose line ends in DESCRIPTORS,ATTRIBUTES,AUXILIARY,PROBLEM,TIME. This gives the problem, and
 * returns the descriptors. It returns NULL for a line with no tensor, as those of the heading are.
 */
static const char *split_verbose_line(text_t *dims, const char *line, const char *where)
{
    const char *descriptors = strstr(line, ":blocked:"), *problem = descriptors;
    if (!descriptors)
        return NULL;
    while (descriptors > line && descriptors[-1] != ',')
        descriptors--;
    for (int field = 0; field < 3; field++) {
        problem += strcspn(problem, ",");
        problem += *problem != '\0';
    }
    *dims = text_of("%.*s", (int)strcspn(problem, "," BLANKS), problem);
    if (!*dims->text || dims->text[strspn(dims->text, "0123456789x")])
        die(EXIT_USAGE,
            "%sthis line of oneDNN's output has '%s' where a reorder has the dims of all its "
            "tensors; give one descriptor from it, and that tensor's dims",
            where, dims->text);
    return descriptors;
}

size_t read_layouts(zefill_dtype_t dtype, const char *words, const char *dims, const char *where,
                    layout_callback_t *found, void *context)
{
    text_t own_dims;
    const char *separators = "," BLANKS;
    if (is_verbose_line(words)) {
        if (*dims)
            die(EXIT_USAGE, "%sa line of oneDNN's output has its own dims, but '%s' follows", where,
                dims);
        words = split_verbose_line(&own_dims, words, where);
        dims = own_dims.text;
        separators = BLANKS; /* so the descriptors end at the next comma */
    }
    size_t count = 0;
    for (size_t length; words && (length = strcspn(words, "," BLANKS)) > 0;
         words += length + strspn(words + length, separators)) {
        /* oneDNN also lists the arguments that a call does not have. */
        if (strstr(text_of("%.*s", (int)length, words).text, "undef::undef"))
            continue;
        layout_word_t format = parse_word(words, length, where);
        if (count++ > 0 && !format.dtype)
            bad_descriptor(format.word.text, where, "only descriptors of oneDNN may share dims");
        zefill_layout_t layout = make_layout(dtype, &format, dims, where);
        found(context, format.tag.text, &layout);
    }
    return count;
}
