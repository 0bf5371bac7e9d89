#include "problem.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All of oneDNN's own zero-pad problems take a twentieth of this. */
#define MAX_FILE_BYTES (4 * MIB)

/* Deeper than this, a file surely names itself. */
#define MAX_BATCH_DEPTH 8

typedef struct {
    layout_callback_t *found;
    void *context;
    line_keys_t *keys;  /* NULL if lines may have none */
    size_t count;       /* of the problems so far */
    const char *path;   /* of the file being read */
    int depth;          /* of that file among those that --batch named */
    bool has_options;   /* so a line may hold dims alone */
    text_t types, tags; /* benchdnn's --dt and --tag, which last from line to line */
} reader_t;

static void read_file(reader_t *reader, const char *path);

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Reads the layouts of `words` in each of the `types`. */
static void read_for_types(reader_t *reader, text_t types, const char *words, const char *dims,
                           const char *where)
{
    char *rest = NULL, *type = strtok_r(types.text, "," BLANKS, &rest);
    if (!type)
        die(EXIT_USAGE, "%sthere is no type before '%s'", where, words);
    for (; type; type = strtok_r(NULL, "," BLANKS, &rest))
        reader->count += read_layouts(parse_dtype(type, where), words, dims, where, reader->found,
                                      reader->context);
}

/* As in benchdnn, the file lies beside the one that names it. */
static void read_batch(reader_t *reader, const char *name, const char *where)
{
    const char *slash = *name == '/' ? NULL : strrchr(reader->path, '/');
    if (++reader->depth > MAX_BATCH_DEPTH)
        die(EXIT_USAGE, "%s--batch=%s nests more than %d files", where, name, MAX_BATCH_DEPTH);
    read_file(
        reader,
        text_of("%.*s%s", slash ? (int)(slash + 1 - reader->path) : 0, reader->path, name).text);
    reader->depth--;
}

static void read_option(reader_t *reader, const char *option, const char *where)
{
    /* These tell how benchdnn runs a problem, and not what the problem is. */
    static const char *const ignored[] = {
        "--zeropad",
        "--engine=",
        "--mode",
        "--allow-enum-tags-only",
        "--verbose",
        "-v",
        "--perf-template=",
        "--max-ms-per-prb=",
        "--fix-times-per-prb=",
        "--impl=",
        "--skip-impl=",
    };
    const char *value = strchr(option, '=') ? strchr(option, '=') + 1 : "";
    reader->has_options = true;
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (starts_with(option, ignored[i]))
            return;
    if (strcmp(option, "--reset") == 0)
        reader->types = reader->tags = (text_t){""};
    else if (strlen(value) >= sizeof reader->tags.text)
        die(EXIT_USAGE, "%s'%.20s...' is too long; split the list", where, option);
    else if (starts_with(option, "--dt="))
        reader->types = text_of("%s", value);
    else if (starts_with(option, "--tag="))
        reader->tags = text_of("%s", value);
    else if (starts_with(option, "--batch="))
        read_batch(reader, value, where);
    else
        die(EXIT_USAGE,
            "%s'%s' is not understood; benchdnn's problems may have --reset, --dt=, "
            "--tag= and --batch=",
            where, option);
}

/* A name may follow the dims, as in 1x3x8x8_n"conv1". */
static void read_benchdnn_problem(reader_t *reader, char *dims, const char *where)
{
    dims[strcspn(dims, "_n")] = '\0';
    text_t types = *reader->types.text ? reader->types : (text_t){"f32"};
    text_t tags = *reader->tags.text ? reader->tags : (text_t){"abx"};
    for (char *rest = NULL, *tag = strtok_r(tags.text, ",", &rest); tag;
         tag = strtok_r(NULL, ",", &rest))
        read_for_types(reader, types, tag, dims, where);
}

static void read_benchdnn_line(reader_t *reader, char *line, const char *where)
{
    for (char *rest = NULL, *word = strtok_r(line, BLANKS "\\", &rest); word;
         word = strtok_r(NULL, BLANKS "\\", &rest)) {
        if (*word == '-')
            read_option(reader, word, where);
        else if (isdigit((unsigned char)*word))
            read_benchdnn_problem(reader, word, where);
        else if (!strstr(word, "benchdnn"))
            die(EXIT_USAGE, "%sexpected an option or dims, not '%.200s'", where, word);
    }
}

/* The first word that has a name and then '=', or the line's end. */
static char *find_key(char *line)
{
    char *word = line;
    while (*word) {
        const char *after = word;
        while (isalpha((unsigned char)*after) || (after > word && (*after == '_' || *after == '-')))
            after++;
        if (after[strspn(after, BLANKS)] == '=')
            break;
        word += strcspn(word, BLANKS);
        word += strspn(word, BLANKS);
    }
    return word;
}

const char *const key_names[KEY_COUNT] = {"operation", "distribution", "draw_bits",
                                          "offset",    "border",       "strides"};

/* Moves the keys from the end of the line into `keys`. A value may hold blanks, as dims may. */
static void take_keys(line_keys_t *keys, char *line, const char *where)
{
    *keys = (line_keys_t){.where = text_of("%s", where)};
    char *first = find_key(line);
    for (char *word = first, *next; *word; word = next) {
        text_t name = text_of("%s", word);
        name.text[strcspn(name.text, "=" BLANKS)] = '\0';
        char *value = strchr(word, '=') + 1;
        value += strspn(value, BLANKS);
        next = find_key(value);
        int key = 0;
        while (key < KEY_COUNT && !is_named(name.text, key_names[key]))
            key++;
        if (key == KEY_COUNT)
            die(EXIT_USAGE,
                "%s'%s=' is not understood; a line may end with operation=, distribution=, "
                "draw_bits=, offset=, border= and strides=",
                where, name.text);
        if (*keys->values[key].text || next == value)
            die(EXIT_USAGE, "%s%s= needs one value, and may be given once", where, key_names[key]);
        keys->values[key] = text_of("%.*s", (int)(next - value), value);
    }
    if (*first && first == line + strspn(line, BLANKS))
        die(EXIT_USAGE, "%sa layout must come before '%.200s'", where, first);
    *first = '\0';
}

/* The types and the dims may hold blanks, so the tag is found as the last word before the first
 * word that starts with a digit. */
static void read_line(reader_t *reader, char *line, const char *where)
{
    if (reader->keys) /* what oneDNN prints is its own, whatever it holds */
        take_keys(reader->keys, strstr(line, "_verbose,") ? line + strlen(line) : line, where);
    char *start = line + strspn(line, BLANKS), *tag = start, *dims = start;
    if (!*start)
        return;
    while (*dims && !strchr("0123456789-+" OPENING, *dims)) {
        tag = dims;
        dims += strcspn(dims, BLANKS);
        dims += strspn(dims, BLANKS);
    }
    if (strstr(start, "_verbose,")) {
        reader->count += read_layouts(0, start, "", where, reader->found, reader->context);
    } else if (strstr(start, "--") || (dims == start && reader->has_options)) {
        read_benchdnn_line(reader, start, where);
    } else if (dims > start && is_descriptor(start)) {
        if (*dims)
            dims[-1] = '\0';
        reader->count += read_layouts(0, start, dims, where, reader->found, reader->context);
    } else if (*dims && tag > start) {
        dims[-1] = '\0';
        read_for_types(reader, text_of("%.*s", (int)(tag - start), start), tag, dims, where);
    } else {
        die(EXIT_USAGE, "%sexpected TYPES TAG DIMS, as in 'f16,f32 aBcd16b 1x3x8x8', not '%.200s'",
            where, start);
    }
}

/* Blanks out what editors and web pages leave unseen: byte order marks and no-break spaces. */
static void blank_invisibles(char *text)
{
    static const char *const invisibles[] = {"\ufeff", "\u00a0"};
    for (size_t i = 0; i < COUNT_OF(invisibles); i++)
        for (char *at = text; (at = strstr(at, invisibles[i]));)
            memset(at, ' ', strlen(invisibles[i]));
}

/* The caller frees the result. */
static char *read_text(FILE *file, const char *path)
{
    char *text = resize(NULL, MAX_FILE_BYTES + 1, 1);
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

/* Frees the text. */
static void read_lines(reader_t *reader, const char *path, char *text)
{
    const char *outer_path = reader->path;
    reader->path = path;
    blank_invisibles(text);
    char *line = text;
    for (size_t number = 1; *line; number++) {
        char *next = line + strcspn(line, "\r\n");
        next += strncmp(next, "\r\n", 2) == 0 ? 2 : *next != '\0';
        line[strcspn(line, "#\r\n")] = '\0';
        read_line(reader, line, text_of("%s:%zu: ", path, number).text);
        line = next;
    }
    free(text);
    if (!outer_path && reader->count == 0)
        die(EXIT_USAGE, "%s holds no problems", path);
    reader->path = outer_path;
}

static void read_file(reader_t *reader, const char *path)
{
    FILE *file = strcmp(path, "-") != 0 ? fopen(path, "r") : stdin;
    path = file == stdin ? "stdin" : path;
    read_lines(reader, path, read_text(file, path));
}

void read_problems(const char *path, layout_callback_t *found, void *context)
{
    read_keyed_problems(path, NULL, NULL, found, context);
}

void read_keyed_problems(const char *path, const char *text, line_keys_t *keys,
                         layout_callback_t *found, void *context)
{
    reader_t reader = {.found = found, .context = context, .keys = keys};
    if (text)
        read_lines(&reader, path,
                   memcpy(resize(NULL, strlen(text) + 1, 1), text, strlen(text) + 1));
    else
        read_file(&reader, path);
}
