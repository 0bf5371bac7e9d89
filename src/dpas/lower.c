/* A matrix built-in is an imported function. Giving it a body, under the same id, leaves every call
 * as it is, wherever it stands. The module keeps its version, which linking would not allow. */
#include "lower.h"

#include "calls.h"
#include "dp4a.h"
#include "obstacles.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_1_1 0x10100u
#define VERSION_1_4 0x10400u

typedef struct {
    module_t *module;
    form_t *forms; /* by id */
    bool *used;    /* by id: a function that the result needs */
    bool *dropped; /* by id: left out of the result */
    bool shuffles; /* a form of width 16 is in use */
    words_t modes;
    additions_t additions;
} rewrite_t;

static bool is_dropped(const rewrite_t *rewrite, uint32_t id)
{
    return id < rewrite->module->bound && rewrite->dropped[id];
}

static bool is_form(const rewrite_t *rewrite, uint32_t id)
{
    return id < rewrite->module->bound && rewrite->forms[id].rows;
}

static void add_capability(const module_t *module, SpvCapability capability, words_t *out)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst))
        if (opcode(inst) == SpvOpCapability && operand(inst, 1) == capability)
            return;
    PUT(out, SpvOpCapability, capability);
}

static void add_extension(const module_t *module, const char *name, words_t *out)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst))
        if (opcode(inst) == SpvOpExtension && !strcmp(string_operand(inst, 1), name))
            return;
    put_instruction(out, SpvOpExtension, NULL, 0, name);
}

static void add_requirements(const rewrite_t *rewrite, words_t *out)
{
    const module_t *module = rewrite->module;
    if (rewrite->additions.functions.count) {
        add_capability(module, SpvCapabilityInt8, out);
        add_capability(module, SpvCapabilityGroups, out);
    }
    if (rewrite->modes.count) {
        add_capability(module, SpvCapabilitySubgroupDispatch, out);
        if (out->data[HEADER_VERSION] < VERSION_1_1)
            out->data[HEADER_VERSION] = VERSION_1_1;
    }
    if (rewrite->shuffles) {
        add_capability(module, SpvCapabilitySubgroupShuffleINTEL, out);
        add_extension(module, "SPV_INTEL_subgroups", out);
    }
}

/* The id that `inst` defines or describes, or 0. */
static uint32_t subject(inst_t inst)
{
    switch (opcode(inst)) {
    case SpvOpName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return operand(inst, 1);
    default:
        return result_id(inst);
    }
}

/* From SPIR-V 1.4 an entry point must list every global variable that it uses, and before that
 * its inputs. ocloc leaves some out, and listing too many is allowed. */
static void put_entry_point(const module_t *module, inst_t entry, words_t *out)
{
    uint32_t first_variable = 4 + (uint32_t)strlen(string_operand(entry, 3)) / 4;
    words_t operands = {0};
    put(&operands, entry + 1, length(entry) - 1);
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst)) {
        bool missing =
            opcode(inst) == SpvOpVariable && (module->header[HEADER_VERSION] >= VERSION_1_4 ||
                                              operand(inst, 3) == SpvStorageClassInput);
        for (uint32_t i = first_variable; missing && i < length(entry); i++)
            missing = entry[i] != result_id(inst);
        if (missing)
            put(&operands, WORDS(result_id(inst)));
    }
    put_instruction(out, SpvOpEntryPoint, operands.data, operands.count, NULL);
    free(operands.data);
}

static void copy_instruction(const rewrite_t *rewrite, inst_t inst, words_t *out)
{
    uint32_t id = subject(inst);
    if (is_dropped(rewrite, id) || (is_linkage(inst) && is_form(rewrite, id)) ||
        announces_obstacle(inst))
        return;

    if (opcode(inst) == SpvOpName && is_form(rewrite, id)) {
        /* Intel's compiler knows the built-ins by name, even when they have a body. */
        form_t form = rewrite->forms[id];
        char name[64];
        snprintf(name, sizeof(name), "dp4a_%c8_%c8_%ux%ux32", form.a_signed ? 'i' : 'u',
                 form.b_signed ? 'i' : 'u', form.rows, form.width);
        put_instruction(out, SpvOpName, &id, 1, name);
    } else if (opcode(inst) == SpvOpExtension &&
               !strcmp(string_operand(inst, 1), "SPV_EXT_optnone")) {
        /* The same extension, by the name that older validators and drivers know too. */
        add_extension(rewrite->module, "SPV_INTEL_optnone", out);
    } else if (opcode(inst) == SpvOpEntryPoint) {
        put_entry_point(rewrite->module, inst, out);
    } else if (opcode(inst) == SpvOpGroupDecorate) {
        words_t kept = {0};
        for (uint32_t i = 1; i < length(inst); i++)
            if (!is_dropped(rewrite, inst[i]))
                put(&kept, &inst[i], 1);
        put_instruction(out, SpvOpGroupDecorate, kept.data, kept.count, NULL);
        free(kept.data);
    } else {
        put(out, inst, length(inst));
    }
}

/* Each addition goes to the section where the format wants it. */
static void write_module(const rewrite_t *rewrite, words_t *out)
{
    const module_t *module = rewrite->module;
    const additions_t *additions = &rewrite->additions;
    out->count = 0;
    put(out, module->header, HEADER_WORDS);
    out->data[HEADER_BOUND] = additions->bound;

    inst_t inst = module->globals;
    for (; inst < module->functions && opcode(inst) == SpvOpCapability; inst = next(inst))
        copy_instruction(rewrite, inst, out);
    add_requirements(rewrite, out);
    for (; inst < module->functions; inst = next(inst)) {
        copy_instruction(rewrite, inst, out);
        if (opcode(inst) == SpvOpEntryPoint && opcode(next(inst)) != SpvOpEntryPoint)
            put(out, rewrite->modes.data, rewrite->modes.count);
    }
    put(out, additions->globals.data, additions->globals.count);

    bool skipping = false;
    for (; inst < module->end; inst = next(inst)) {
        if (opcode(inst) == SpvOpFunction)
            skipping = is_dropped(rewrite, result_id(inst)) || is_form(rewrite, result_id(inst));
        if (!skipping)
            copy_instruction(rewrite, inst, out);
    }
    put(out, additions->functions.data, additions->functions.count);
}

static void define_forms(rewrite_t *rewrite)
{
    const module_t *module = rewrite->module;
    for (uint32_t id = 0; id < module->bound; id++) {
        if (is_form(rewrite, id) && !is_dropped(rewrite, id)) {
            define_form(&rewrite->additions, module, definition(module, id), rewrite->forms[id]);
            rewrite->shuffles |= rewrite->forms[id].width == 16;
        }
    }
}

/* Returns whether there was any. */
static bool drop_debug_info(rewrite_t *rewrite)
{
    bool found = false;
    const module_t *module = rewrite->module;
    for (inst_t inst = module->globals; inst < module->end; inst = next(inst)) {
        bool set = opcode(inst) == SpvOpExtInstImport && strstr(string_operand(inst, 2), "Debug");
        bool use = opcode(inst) == SpvOpExtInst && is_dropped(rewrite, operand(inst, 3));
        if ((set || use) && result_id(inst))
            found = rewrite->dropped[result_id(inst)] = true;
    }
    return found;
}

static bool is_valid(module_t *module, const words_t *words)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateBinary(context, words->data, words->count, &diagnostic) == SPV_SUCCESS;
    if (!valid) {
        const char *message = diagnostic ? diagnostic->error : "no reason given";
        module_fail(module,
                    "invalid SPIR-V: %.*s\nIf your driver takes this module, which may be newer "
                    "than SPIRV-Tools %s, pass --no-validate",
                    (int)strcspn(message, "\n"), message, spvSoftwareVersionString());
    }
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return valid;
}

static bool has_unused_obstacle(const rewrite_t *rewrite)
{
    const module_t *module = rewrite->module;
    bool *unused = allocate(module->bound, sizeof(*unused));
    for (uint32_t id = 0; id < module->bound; id++)
        unused[id] = !rewrite->used[id];
    obstacle_t obstacle;
    bool found = find_obstacle(module, rewrite->forms, unused, &obstacle);
    free(unused);
    return found;
}

static bool rewrite_module(rewrite_t *rewrite, bool validate, lowered_t *out)
{
    module_t *module = rewrite->module;
    size_t form_count = find_forms(module, rewrite->forms);
    out->lost_exports = find_used_functions(module, rewrite->forms, rewrite->used);
    obstacle_t obstacle;
    if (find_obstacle(module, rewrite->forms, rewrite->used, &obstacle))
        return module_fail(module,
                           "cannot lower %s: it is %s. A GPU without a matrix engine cannot run "
                           "it, and only the 32 forms of "
                           "intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32 can be lowered",
                           obstacle.name.text, obstacle.cause);
    if (form_count == 0 && !has_unused_obstacle(rewrite))
        return true;
    if (!require_sub_group_sizes(module, rewrite->forms, &rewrite->modes))
        return false;

    drop_unused_functions(module, rewrite->used, rewrite->dropped);
    define_forms(rewrite);
    write_module(rewrite, &out->words);
    if (!validate || is_valid(module, &out->words))
        return true;

    /* The validator rejects what ocloc -g writes, old and new. */
    out->lost_debug_info = drop_debug_info(rewrite);
    if (!out->lost_debug_info)
        return false;
    write_module(rewrite, &out->words);
    return is_valid(module, &out->words);
}

bool lower_module(module_t *module, bool validate, lowered_t *out)
{
    *out = (lowered_t){0};
    rewrite_t rewrite = {
        .module = module,
        .forms = allocate(module->bound, sizeof(form_t)),
        .used = allocate(module->bound, sizeof(bool)),
        .dropped = allocate(module->bound, sizeof(bool)),
        .additions.bound = module->bound,
    };
    bool done = rewrite_module(&rewrite, validate, out);
    free(rewrite.forms);
    free(rewrite.used);
    free(rewrite.dropped);
    free(rewrite.modes.data);
    free(rewrite.additions.globals.data);
    free(rewrite.additions.functions.data);
    return done;
}
