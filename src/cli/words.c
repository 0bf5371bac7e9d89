#include "words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Other names than the library's, in lower case and without _ or -, each between blanks. */
static const char *const aliases[] = {
    [ZEFILL_F64] = " fp64 float64 double ",
    [ZEFILL_F32] = " fp32 float32 float single ",
    [ZEFILL_TF32] = " tfloat32 ",
    [ZEFILL_F16] = " fp16 float16 half ",
    [ZEFILL_BF16] = " bfloat16 ",
    [ZEFILL_F8_E5M2] = " e5m2 fp8e5m2 float8e5m2 bf8 ",
    [ZEFILL_F8_E4M3] = " e4m3 fp8e4m3 float8e4m3 float8e4m3fn hf8 ",
    [ZEFILL_E8M0] = " f8e8m0 fp8e8m0 float8e8m0fnu ",
    [ZEFILL_F4_E2M1] = " e2m1 f4 fp4 fp4e2m1 float4e2m1fn ",
    [ZEFILL_S64] = " i64 int64 int64t long ",
    [ZEFILL_S32] = " i32 int32 int32t int ",
    [ZEFILL_S8] = " i8 int8 int8t ",
    [ZEFILL_U8] = " uint8 uint8t uchar ",
    [ZEFILL_S4] = " i4 int4 ",
    [ZEFILL_U4] = " uint4 ",
    [ZEFILL_BOOL] = " boolean ",
    [ZEFILL_S16] = " i16 int16 int16t short ",
    [ZEFILL_U16] = " uint16 uint16t ushort ",
    [ZEFILL_U32] = " uint32 uint32t uint ",
    [ZEFILL_U64] = " uint64 uint64t ulong ",
};

/* " float16 " for "torch.Float_16". */
static text_t type_key(const char *name)
{
    const char *dot = strrchr(name, '.');
    text_t key = {" "};
    for (const char *c = dot ? dot + 1 : name; *c; c++)
        if (!strchr("_-" BLANKS, *c))
            text_append(&key, "%c", tolower((unsigned char)*c));
    text_append(&key, " ");
    return key;
}

zefill_dtype_t find_dtype(const char *name)
{
    text_t key = type_key(name);
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype < COUNT_OF(aliases); dtype++)
        if (!strcmp(key.text, type_key(zefill_dtype_name(dtype)).text) ||
            strstr(aliases[dtype], key.text))
            return dtype;
    return 0;
}

zefill_dtype_t parse_dtype(const char *name, const char *where)
{
    zefill_dtype_t dtype = find_dtype(name);
    if (dtype)
        return dtype;
    if (strstr(" f8 fp8 float8 ", type_key(name).text))
        die(EXIT_USAGE, "%stype '%s' is ambiguous: write f8_e4m3 or f8_e5m2", where, name);
    text_t known = {""};
    for (dtype = ZEFILL_F64; zefill_dtype_name(dtype); dtype++)
        text_append(&known, " %s", zefill_dtype_name(dtype));
    die(EXIT_USAGE, "%s'%s' is not a type; the types are%s", where, name, known.text);
}

text_t with_underscores(const char *name)
{
    text_t plain = text_of("%s", name);
    for (char *gap; (gap = strpbrk(plain.text, "- "));)
        *gap = '_';
    return plain;
}

bool is_named(const char *typed, const char *name)
{
    text_t plain = with_underscores(typed);
    size_t prefix = strncasecmp(plain.text, "zefill_", strlen("zefill_")) ? 0 : strlen("zefill_");
    return strcasecmp(plain.text + prefix, with_underscores(name).text) == 0;
}

uint64_t parse_number(const char *text, uint64_t max, const char *where)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || end[strspn(end, BLANKS)] || errno || value > max)
        die(EXIT_USAGE, "%s'%s' is not a whole number from 0 to %llu", where, text,
            (unsigned long long)max);
    return value;
}

static _Noreturn void bad_dims(const char *text, const char *where, const char *cause)
{
    die(EXIT_USAGE, "%sdims '%s': %s; write them as 1x3x224x224", where, text, cause);
}

/* Moves past a separator and the blanks around it, and returns its kind: 'x', ',' or ' '. */
static char skip_separator(const char **cursor)
{
    static const char *const separators[] = {",", "x", "*", "\u00d7"};
    *cursor += strspn(*cursor, BLANKS);
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        size_t length = strlen(separators[i]);
        if (strncasecmp(*cursor, separators[i], length) == 0) {
            *cursor += length + strspn(*cursor + length, BLANKS);
            return i == 0 ? ',' : 'x';
        }
    }
    return ' ';
}

int parse_dims(int64_t dims[ZEFILL_MAX_DIMS], const char *text, const char *where)
{
    const char *cursor = text + strspn(text, BLANKS OPENING);
    char first_separator = 0;
    for (int count = 0;;) {
        if (!isdigit((unsigned char)*cursor))
            bad_dims(text, where,
                     *cursor ? text_of("expected a whole number at '%s'", cursor).text
                             : "a number is missing");
        if (count == ZEFILL_MAX_DIMS)
            bad_dims(text, where, text_of("there are more than %d", ZEFILL_MAX_DIMS).text);
        if (count > 0 && first_separator != 'x' && cursor[0] == '0' &&
            isdigit((unsigned char)cursor[1]))
            bad_dims(text, where, "a thousands separator is ambiguous");
        char *end;
        errno = 0;
        dims[count++] = strtoll(cursor, &end, 10);
        if (errno)
            bad_dims(text, where, "a number is too large");

        cursor = end;
        if (!cursor[strspn(cursor, BLANKS ",])}")])
            return count;
        char separator = skip_separator(&cursor);
        if (count == 1)
            first_separator = separator;
        else if (separator != first_separator && isdigit((unsigned char)*cursor))
            bad_dims(text, where, "mixed separators are ambiguous");
    }
}
