#include "problem.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All of oneDNN's own zero-pad problems take a twentieth of this. */
#define MAX_FILE_BYTES (4 * MIB)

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

/* oneDNN prints [NAME:]TYPE:PROPERTIES:blocked:TAG:[STRIDES:]fFLAGS, and then any extras. */
static layout_word_t parse_descriptor(const char *word, const char *where)
{
    enum { MAX_FIELDS = 8, FLAG_SCALE_ADJUST = 2 };
    text_t copy = text_of("%.*s", (int)strcspn(word, ","), word);
    const char *fields[MAX_FIELDS];
    char *at = copy.text;
    for (int i = 0; i < MAX_FIELDS; i++) {
        fields[i] = at;
        at += strcspn(at, ":");
        if (*at)
            *at++ = '\0';
    }
    int kind = strcmp(fields[2], "blocked") == 0 ? 2 : 3;
    if (strcmp(fields[kind], "blocked") != 0)
        bad_descriptor(word, where,
                       "only one of the kind 'blocked' tells where elements lie, as in "
                       "src:f16:a:blocked:aBcd16b::f0");

    const char *properties = fields[kind - 1], *after_tag = fields[kind + 2];
    bool tells_strides = *after_tag != 'f';
    const char *flags = tells_strides ? fields[kind + 3] : after_tag;
    if (strchr(properties, 'o'))
        bad_descriptor(word, where,
                       "the 'o' marks padding before the data, but not how much; give "
                       "'zefill layout' the tag and --before");
    if (strchr(properties, '0') && !tells_strides)
        bad_descriptor(word, where,
                       "the '0' marks a view, and this oneDNN does not print its strides");
    if (*flags == 'f' && strtoul(flags + 1, NULL, 10) & ~(unsigned long)FLAG_SCALE_ADJUST)
        bad_descriptor(word, where, "its flags mean that a compensation buffer follows the tensor");
    return (layout_word_t){.tag = text_of("%s", fields[kind + 1]),
                           .dtype = parse_named_dtype(fields[kind - 2], where),
                           .strides = text_of("%s", tells_strides ? after_tag : "")};
}

layout_word_t parse_layout_word(const char *word, const char *where)
{
    /* A tag may be pasted from source code. */
    static const char *const prefixes[] = {"tag::", "format::", "dnnl_"};
    if (strstr(word, "_verbose,"))
        die(EXIT_USAGE,
            "%sthis is a whole line of oneDNN's output; give one descriptor from it, such "
            "as src:f16:a:blocked:aBcd16b::f0, and that tensor's dims",
            where);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strstr(word, prefixes[i]))
            word = strstr(word, prefixes[i]) + strlen(prefixes[i]);
    if (strchr(word, ':'))
        return parse_descriptor(word, where);

    /* Quotes and a comma may come along with it. */
    word += strspn(word, "\"'");
    size_t length = strlen(word);
    while (length && strchr("\"',", word[length - 1]))
        length--;
    layout_word_t format = {.tag = text_of("%.*s", (int)length, word)};
    /* Capitals mark blocked dimensions, so in a tag with no blocks, as NCHW, they mean nothing. */
    if (strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == length)
        for (char *c = format.tag.text; *c; c++)
            *c = (char)tolower((unsigned char)*c);
    return format;
}

zefill_layout_t parse_layout(zefill_dtype_t dtype, const char *word, const char *dims,
                             const char *where)
{
    layout_word_t format = parse_layout_word(word, where);
    if (dtype && format.dtype && dtype != format.dtype)
        bad_descriptor(word, where,
                       text_of("its type is %s, not %s", zefill_dtype_name(format.dtype),
                               zefill_dtype_name(dtype))
                           .text);
    int64_t values[ZEFILL_MAX_DIMS];
    int ndims = parse_dims(values, dims, where);
    zefill_layout_t layout;
    if (zefill_layout_from_tag(&layout, dtype ? dtype : format.dtype, ndims, values,
                               format.tag.text) != ZE_RESULT_SUCCESS)
        die(EXIT_USAGE, "%s%s", where, zefill_last_error());
    if (!*format.strides.text)
        return layout;
    if (parse_dims(layout.strides, format.strides.text, where) != ndims)
        bad_descriptor(word, where, "it does not have one stride for each of the dims");
    if (zefill_layout_check(&layout, SIZE_MAX) != ZE_RESULT_SUCCESS)
        bad_descriptor(word, where, zefill_last_error());
    return layout;
}

/* The types and the dims may hold blanks, so the tag is found as the last word before the first
 * word that starts with a digit. Returns the number of problems. */
static size_t read_line(char *line, const char *where, problem_callback_t *found, void *context)
{
    char *types = line + strspn(line, BLANKS), *tag = types, *dims = types;
    if (!*types)
        return 0;
    while (*dims && !strchr("0123456789-+" OPENING, *dims)) {
        tag = dims;
        dims += strcspn(dims, BLANKS);
        dims += strspn(dims, BLANKS);
    }
    text_t word = text_of("%.*s", (int)strcspn(tag, BLANKS), tag);
    layout_word_t format = parse_layout_word(word.text, where);
    if (tag == dims || !*dims || (tag == types && !format.dtype))
        die(EXIT_USAGE, "%sexpected TYPES TAG DIMS, as in 'f16,f32 aBcd16b 1x3x8x8', not '%.200s'",
            where, types);
    if (tag == types) {
        zefill_layout_t layout = parse_layout(format.dtype, word.text, dims, where);
        found(context, format.tag.text, &layout);
        return 1;
    }

    size_t count = 0;
    char *rest = NULL;
    tag[-1] = '\0';
    for (char *type = strtok_r(types, "," BLANKS, &rest); type;
         type = strtok_r(NULL, "," BLANKS, &rest), count++) {
        zefill_layout_t layout = parse_layout(parse_dtype(type, where), word.text, dims, where);
        found(context, format.tag.text, &layout);
    }
    if (count == 0)
        die(EXIT_USAGE, "%sthere is no type before '%s'", where, word.text);
    return count;
}

/* Blanks out what editors and web pages leave unseen: byte order marks and no-break spaces. */
static void blank_invisibles(char *text)
{
    static const char *const invisibles[] = {"\ufeff", "\u00a0"};
    for (size_t i = 0; i < COUNT_OF(invisibles); i++)
        for (char *at = text; (at = strstr(at, invisibles[i]));)
            memset(at, ' ', strlen(invisibles[i]));
}

/* The result lasts until the next call. */
static char *read_text(FILE *file, const char *path)
{
    static char text[MAX_FILE_BYTES + 1];
    size_t length = file ? fread(text, 1, MAX_FILE_BYTES + 1, file) : 0;
    if (!file || ferror(file))
        die(EXIT_USAGE, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (length == 0)
        die(EXIT_USAGE, "%s is empty", path);
    if (length > MAX_FILE_BYTES)
        die(EXIT_USAGE, "%s is longer than %s, the limit for a problem file", path,
            size_text(MAX_FILE_BYTES).text);
    if (memchr(text, '\0', length))
        die(EXIT_USAGE, "%s is UTF-16 or binary; save it as UTF-8 text", path);
    text[length] = '\0';
    return text;
}

void read_problems(const char *path, problem_callback_t *found, void *context)
{
    FILE *file = strcmp(path, "-") != 0 ? fopen(path, "r") : stdin;
    path = file == stdin ? "stdin" : path;
    char *text = read_text(file, path);
    size_t count = 0;
    blank_invisibles(text);
    char *line = text;
    for (size_t number = 1; *line; number++) {
        char *next = line + strcspn(line, "\r\n");
        next += strncmp(next, "\r\n", 2) == 0 ? 2 : *next != '\0';
        line[strcspn(line, "#\r\n")] = '\0';
        count += read_line(line, text_of("%s:%zu: ", path, number).text, found, context);
        line = next;
    }
    if (count == 0)
        die(EXIT_USAGE, "%s holds no problems", path);
}
