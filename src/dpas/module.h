/* Reading and writing SPIR-V words. Only the few instructions that matter to the lowering are
 * interpreted, so a module may hold others that are newer than this program. */
#ifndef ZEFILL_DPAS_MODULE_H
#define ZEFILL_DPAS_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { HEADER_VERSION = 1, HEADER_BOUND = 3, HEADER_WORDS = 5 };

/* Points at an instruction's first word. */
typedef const uint32_t *inst_t;

typedef struct {
    const uint32_t *header;
    inst_t globals, functions, end; /* the two parts of the module, and its end */
    uint32_t bound;                 /* every id is below it */
    inst_t *definitions;            /* by id */
    char error[1024];
} module_t;

/* Indexes `words`, which must outlive `module`, and checks that they are a whole module. Call
 * module_close() whatever the result. */
bool module_open(module_t *module, const void *words, size_t bytes);
void module_close(module_t *module);

/* Sets `module->error`, and returns false. */
__attribute__((format(__printf__, 2, 3))) bool module_fail(module_t *module, const char *format,
                                                           ...);

/* The accessors are safe on damaged modules: what is missing reads as OpNop, 0 or "". Operands are
 * numbered by word, so the first is 1. */
inst_t definition(const module_t *module, uint32_t id);
uint32_t operand(inst_t inst, uint32_t index);
const char *string_operand(inst_t inst, uint32_t index);
uint32_t result_id(inst_t inst);

/* Whether `inst` gives its operand 1 a linkage name, which is then its string operand 3. */
bool is_linkage(inst_t inst);
bool is_import(inst_t inst);

typedef struct {
    char text[128];
} name_t;

/* The name that `linkage` gives, without the parameter types of an overloaded function. */
name_t linkage_name(inst_t linkage);

/* In `pattern`, ? stands for one character and * for any number of them. */
bool name_matches(const char *name, const char *pattern);

static inline uint32_t opcode(inst_t inst)
{
    return *inst & SpvOpCodeMask;
}

static inline uint32_t length(inst_t inst)
{
    return *inst >> SpvWordCountShift;
}

static inline inst_t next(inst_t inst)
{
    return inst + length(inst);
}

/* A growing array of words, which starts as {0}. */
typedef struct {
    uint32_t *data;
    size_t count, capacity;
} words_t;

/* These end the program when memory runs out. */
void *allocate(size_t count, size_t size); /* zeroed */
void put(words_t *words, const uint32_t *data, size_t count);
void put_instruction(words_t *words, SpvOp op, const uint32_t *operands, size_t count,
                     const char *last_operand /* or NULL */);

/* A list of words as the two arguments `data, count`. */
#define WORDS(...)                                                                                 \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define PUT(words, op, ...) put_instruction(words, op, WORDS(__VA_ARGS__), NULL)

#endif
