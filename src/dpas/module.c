#include "module.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The specification's limit on the ids of a module. */
#define MAX_BOUND 0x3fffffu

/* spirv.h defines this inline; the declaration makes this file hold its one external copy. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

bool module_fail(module_t *module, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(module->error, sizeof(module->error), format, args);
    va_end(args);
    return false;
}

inst_t definition(const module_t *module, uint32_t id)
{
    static const uint32_t nop = 1u << SpvWordCountShift | SpvOpNop;
    return id < module->bound && module->definitions[id] ? module->definitions[id] : &nop;
}

uint32_t operand(inst_t inst, uint32_t index)
{
    return index < length(inst) ? inst[index] : 0;
}

const char *string_operand(inst_t inst, uint32_t index)
{
    if (index >= length(inst) || !memchr(inst + index, 0, (length(inst) - index) * sizeof(*inst)))
        return "";
    return (const char *)(inst + index);
}

uint32_t result_id(inst_t inst)
{
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)opcode(inst), &has_result, &has_type);
    return has_result ? operand(inst, has_type ? 2 : 1) : 0;
}

bool is_linkage(inst_t inst)
{
    return opcode(inst) == SpvOpDecorate && operand(inst, 2) == SpvDecorationLinkageAttributes;
}

bool is_import(inst_t inst)
{
    return is_linkage(inst) && inst[length(inst) - 1] == SpvLinkageTypeImport;
}

/* An overloaded function is linked as _Z, the length of its name, the name, and the parameters. */
name_t linkage_name(inst_t linkage)
{
    name_t name;
    const char *symbol = string_operand(linkage, 3);
    size_t kept = sizeof name.text - 1;
    if (!strncmp(symbol, "_Z", 2)) {
        char *rest;
        size_t stated = strtoul(symbol + 2, &rest, 10);
        symbol = rest;
        kept = stated < kept ? stated : kept;
    }
    snprintf(name.text, sizeof name.text, "%.*s", (int)kept, symbol);
    return name;
}

bool name_matches(const char *name, const char *pattern)
{
    const char *after_star = NULL, *star_end = NULL; /* the last *, and what it has taken so far */
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' || *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool check_header(module_t *module, const uint32_t *words, size_t bytes)
{
    if (bytes == 0)
        return module_fail(module, "not SPIR-V: the file is empty");
    if (bytes < sizeof(*words) || *words != SpvMagicNumber) {
        const char *hint = "it does not start with the magic number";
        if (bytes >= 4 && !memcmp(words, "\177ELF", 4))
            hint = "it is a native binary; take the .spv file that ocloc writes";
        if (bytes >= 8 && !memcmp(words, "; SPIR-V", 8))
            hint = "it is assembly text; run spirv-as first";
        if (bytes >= 4 && __builtin_bswap32(*words) == SpvMagicNumber)
            return module_fail(module, "its words are big-endian, which is not supported");
        return module_fail(module, "not SPIR-V: %s", hint);
    }
    if (bytes <= HEADER_WORDS * sizeof(*words) || bytes % sizeof(*words))
        return module_fail(module, "truncated: %zu bytes are no whole module", bytes);
    if (words[HEADER_BOUND] == 0 || words[HEADER_BOUND] > MAX_BOUND)
        return module_fail(module, "damaged: the header's id bound is %u", words[HEADER_BOUND]);
    return true;
}

static bool index_instructions(module_t *module)
{
    bool in_function = false;
    size_t count = 0;
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst), count++) {
        size_t byte = (size_t)(inst - module->header) * sizeof(*inst);
        if (length(inst) > (size_t)(module->end - inst))
            return module_fail(module, "truncated: it ends in the instruction at byte %zu", byte);

        uint32_t id = result_id(inst);
        bool starts = opcode(inst) == SpvOpFunction, ends = opcode(inst) == SpvOpFunctionEnd;
        if (length(inst) == 0 || id >= module->bound || module->definitions[id] ||
            (starts && (in_function || !id)) || (ends && !in_function))
            return module_fail(module, "damaged: a malformed instruction at byte %zu", byte);

        if (id)
            module->definitions[id] = inst;
        if (starts && module->functions == module->end)
            module->functions = inst;
        in_function = starts || (in_function && !ends);
    }
    if (in_function)
        return module_fail(module, "truncated: it ends inside a function");
    if (module->functions == module->end && module->bound > count + 1)
        return module_fail(module, "truncated: it ends before its first function");
    return true;
}

/* A file that was cut between two functions still names those that it lost. */
static bool check_references(module_t *module)
{
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst)) {
        uint32_t index = is_linkage(inst)                    ? 1
                         : opcode(inst) == SpvOpEntryPoint   ? 2
                         : opcode(inst) == SpvOpFunctionCall ? 3
                                                             : 0;
        uint32_t id = operand(inst, index), op = opcode(definition(module, id));
        if (index && op != SpvOpFunction && !(is_linkage(inst) && op == SpvOpVariable))
            return module_fail(module, "truncated: function %%%u is missing", id);
    }
    return true;
}

bool module_open(module_t *module, const void *words, size_t bytes)
{
    *module = (module_t){.header = words};
    if (!check_header(module, words, bytes))
        return false;
    module->globals = module->header + HEADER_WORDS;
    module->functions = module->end = module->header + bytes / sizeof(uint32_t);
    module->bound = module->header[HEADER_BOUND];
    module->definitions = allocate(module->bound, sizeof(inst_t));
    return index_instructions(module) && check_references(module);
}

void module_close(module_t *module)
{
    free(module->definitions);
}

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("out of memory while lowering dpas\n", stderr);
        exit(1);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_exit(calloc(count, size));
}

void put(words_t *words, const uint32_t *data, size_t count)
{
    if (count == 0)
        return;
    if (!words->data || words->count + count > words->capacity) {
        words->capacity = 2 * (words->count + count);
        words->data = or_exit(realloc(words->data, words->capacity * sizeof(*data)));
    }
    memcpy(words->data + words->count, data, count * sizeof(*data));
    words->count += count;
}

void put_instruction(words_t *words, SpvOp op, const uint32_t *operands, size_t count,
                     const char *last_operand)
{
    size_t text_bytes = last_operand ? strlen(last_operand) + 1 : 0;
    put(words, WORDS((uint32_t)(1 + count + (text_bytes + 3) / 4) << SpvWordCountShift | op));
    put(words, operands, count);
    for (size_t at = 0; at < text_bytes; at += 4) {
        uint32_t word = 0;
        memcpy(&word, last_operand + at, text_bytes - at < 4 ? text_bytes - at : 4);
        put(words, &word, 1);
    }
}
