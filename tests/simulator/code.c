#include "code.h"

#include "decode/decode.h"
#include "execute/thread.h"
#include "platform.h"
#include "simulator.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct code *first_code;

static struct code *code_add(const char *name, const uint8_t *bytes, size_t byte_count)
{
    size_t name_bytes = strlen(name) + 1;
    struct code *code = malloc(sizeof *code + byte_count + name_bytes);
    if (!code)
        return NULL;
    *code = (struct code){.next = first_code, .byte_count = byte_count};
    code->bytes = memcpy(code + 1, bytes, byte_count);
    code->name = memcpy(code->bytes + byte_count, name, name_bytes);
    return first_code = code;
}

struct code *code_get(const char *name, const uint8_t *bytes, size_t byte_count)
{
    pthread_mutex_lock(&lock);
    struct code *code = first_code;
    while (code && (code->byte_count != byte_count || strcmp(code->name, name) != 0 ||
                    memcmp(code->bytes, bytes, byte_count) != 0))
        code = code->next;
    if (!code)
        code = code_add(name, bytes, byte_count);
    pthread_mutex_unlock(&lock);
    return code;
}

const struct code *code_list(void)
{
    return first_code;
}

/* FNV-1a. */
static uint64_t add_to_hash(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

/* Makes the file under another name first, as other processes share the folder. */
static bool run_disassembler(const struct code *code, const char *path)
{
    char draft[PATH_MAX + 16], platform[32];
    snprintf(draft, sizeof draft, "%s.%d", path, getpid());
    snprintf(platform, sizeof platform, "-p=%s", simulator.gpu->generation->iga_platform);
    char *arguments[] = {(char *)simulator.disassembler,
                         "-d",
                         platform,
                         "--numeric-labels",
                         "-Xprint-pc",
                         "-Xprint-hex-floats",
                         "-Xno-print-bfnexprs",
                         "/dev/stdin",
                         NULL};
    mkdir(LISTINGS_FOLDER, 0777);
    FILE *files[3] = {tmpfile(), fopen(draft, "w"), tmpfile()};
    bool is_done = files[0] && files[1] && files[2] &&
                   fwrite(code->bytes, code->byte_count, 1, files[0]) == 1 &&
                   fseek(files[0], 0, SEEK_SET) == 0 && platform_run(arguments, files) == 0 &&
                   rename(draft, path) == 0;
    if (!is_done) {
        struct text errors = {0};
        if (files[2] && fseek(files[2], 0, SEEK_SET) == 0)
            text_add_file(&errors, files[2]);
        report("%s %s cannot disassemble kernel %s into %s. %.300s", simulator.disassembler,
               platform, code->name, path, errors.bytes ? errors.bytes : "");
        free(errors.bytes);
        remove(draft);
    }
    for (int i = 0; i < 3; i++)
        if (files[i])
            fclose(files[i]);
    return is_done;
}

/* Listings are kept by the hash of what made them. */
static char *read_listing(const struct code *code)
{
    uint64_t hash = add_to_hash(0xcbf29ce484222325, code->bytes, code->byte_count);
    hash = add_to_hash(hash, simulator.disassembler, strlen(simulator.disassembler));
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".asm", LISTINGS_FOLDER,
             simulator.gpu->generation->iga_platform, hash);
    if (access(path, R_OK) != 0 && !run_disassembler(code, path))
        return NULL;
    struct text listing = {0};
    FILE *file = fopen(path, "r");
    if (!file || !text_add_file(&listing, file) || !listing.size)
        report("cannot read %s", path);
    if (file)
        fclose(file);
    return listing.bytes;
}

struct instruction *code_at(const struct code *code, int64_t address)
{
    size_t low = 0, high = code->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (code->instructions[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < code->count && code->instructions[low].address == address
               ? &code->instructions[low]
               : NULL;
}

bool code_decode(struct code *code)
{
    enum { COMPACT_INSTRUCTION_BYTES = 8 };
    if (code->instructions)
        return true;
    if (!code->listing && !(code->listing = read_listing(code)))
        return false;
    size_t capacity = code->byte_count / COMPACT_INSTRUCTION_BYTES;
    code->instructions = calloc(capacity + 1, sizeof *code->instructions);
    if (!code->instructions)
        return false;
    for (char *rest, *line = strtok_r(code->listing, "\n", &rest); line && code->count < capacity;
         line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, "/* [", 4) == 0)
            decode_instruction(&code->instructions[code->count++], line,
                               &simulator.gpu->generation->dialect);
    code->instructions[code->count].text = "(past the end of the kernel)";

    for (struct instruction *in = code->instructions; in < code->instructions + code->count; in++) {
        for (int i = 0; i < 2 && is_flow(in->opcode); i++)
            if (!(in->jumps[i] = code_at(code, (int64_t)in->address + in->jump_bytes[i])))
                in->opcode = OP_UNKNOWN;
        prepare_instruction(in);
    }
    return true;
}
