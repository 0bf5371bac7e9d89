/* Each form becomes this function, for every row m:
 *
 *     for (k = 0; k < 8; k++) {
 *         x = as_char4(sub_group_broadcast(a[m], k)), y = as_char4(b[k]);
 *         acc[m] = acc[m] + x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3;
 *     }
 *
 * It is plain integer code, which any device with sub-groups can run, and Intel's compiler turns
 * each step into one dp4a. The shape matters to that compiler: with the accumulator last in the
 * sum, each step costs a further add. */
#include "dp4a.h"

#define STEPS 8

/* Appends an instruction with a result, and returns the result's id. */
static uint32_t emit(additions_t *additions, SpvOp op, uint32_t type, const uint32_t *operands,
                     size_t count)
{
    uint32_t id = additions->bound++;
    put(&additions->functions, WORDS((uint32_t)(3 + count) << SpvWordCountShift | op, type, id));
    put(&additions->functions, operands, count);
    return id;
}

#define EMIT(additions, op, type, ...) emit(additions, op, type, WORDS(__VA_ARGS__))

/* SPIR-V forbids declaring a type twice. */
static uint32_t find_or_add_type(additions_t *additions, const module_t *module, SpvOp op,
                                 uint32_t first, uint32_t second)
{
    for (inst_t inst = module->globals; inst < module->functions; inst = next(inst))
        if (opcode(inst) == op && operand(inst, 2) == first && operand(inst, 3) == second)
            return operand(inst, 1);
    PUT(&additions->globals, op, additions->bound, first, second);
    return additions->bound++;
}

static uint32_t constant(additions_t *additions, uint32_t value)
{
    uint32_t *id = &additions->constants[value];
    if (!*id) {
        *id = additions->bound++;
        PUT(&additions->globals, SpvOpConstant, additions->word_type, *id, value);
    }
    return *id;
}

/* Widens the four bytes of `word`. */
static void unpack(additions_t *additions, uint32_t word, bool is_signed, uint32_t values[4])
{
    uint32_t bytes = EMIT(additions, SpvOpBitcast, additions->bytes_type, word);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t byte = EMIT(additions, SpvOpCompositeExtract, additions->byte_type, bytes, i);
        values[i] =
            EMIT(additions, is_signed ? SpvOpSConvert : SpvOpUConvert, additions->word_type, byte);
    }
}

/* At width 16 a lane holds two bytes of a row. One shuffle leaves four in each even lane. Joining
 * the halves after the broadcasts would cost five instructions for each dp4a. */
static uint32_t join_neighbours(additions_t *additions, uint32_t half)
{
    uint32_t word = additions->word_type;
    uint32_t low = EMIT(additions, SpvOpUConvert, word, half);
    uint32_t high =
        EMIT(additions, SpvOpSubgroupShuffleXorINTEL, word, low, constant(additions, 1));
    high = EMIT(additions, SpvOpShiftLeftLogical, word, high, constant(additions, 16));
    return EMIT(additions, SpvOpBitwiseOr, word, low, high);
}

/* The sums carry no NoSignedWrap, since dpas wraps around. */
static uint32_t multiply_row(additions_t *additions, form_t form, uint32_t row,
                             uint32_t column[STEPS][4], uint32_t sum)
{
    uint32_t word = additions->word_type;
    if (form.width == 16)
        row = join_neighbours(additions, row);
    for (uint32_t k = 0; k < STEPS; k++) {
        uint32_t scope = constant(additions, SpvScopeSubgroup);
        uint32_t lane = constant(additions, k * form.width / STEPS);
        uint32_t values[4];
        unpack(additions, EMIT(additions, SpvOpGroupBroadcast, word, scope, row, lane),
               form.a_signed, values);
        for (int i = 0; i < 4; i++) {
            uint32_t product = EMIT(additions, SpvOpIMul, word, values[i], column[k][i]);
            sum = EMIT(additions, SpvOpIAdd, word, sum, product);
        }
    }
    return sum;
}

/* Component `index` of a parameter, which is a scalar in the forms with one row. */
static uint32_t component(additions_t *additions, const module_t *module, inst_t parameter,
                          uint32_t index)
{
    inst_t type = definition(module, operand(parameter, 1));
    if (opcode(type) != SpvOpTypeVector)
        return result_id(parameter);
    return EMIT(additions, SpvOpCompositeExtract, operand(type, 2), result_id(parameter), index);
}

void define_form(additions_t *additions, const module_t *module, inst_t declaration, form_t form)
{
    if (!additions->word_type) {
        additions->word_type = find_or_add_type(additions, module, SpvOpTypeInt, 32, 0);
        additions->byte_type = find_or_add_type(additions, module, SpvOpTypeInt, 8, 0);
        additions->bytes_type =
            find_or_add_type(additions, module, SpvOpTypeVector, additions->byte_type, 4);
    }

    words_t *code = &additions->functions;
    uint32_t result_type = operand(declaration, 1);
    inst_t a = next(declaration), b = next(a), acc = next(b), function_end = next(acc);
    PUT(code, SpvOpFunction, result_type, result_id(declaration), SpvFunctionControlInlineMask,
        operand(declaration, 4));
    put(code, a, (size_t)(function_end - a));
    PUT(code, SpvOpLabel, additions->bound);
    additions->bound++;

    uint32_t column[STEPS][4];
    for (uint32_t k = 0; k < STEPS; k++)
        unpack(additions, component(additions, module, b, k), form.b_signed, column[k]);

    uint32_t sums[8] = {0};
    for (uint32_t m = 0; m < form.rows; m++) {
        uint32_t row = component(additions, module, a, m);
        sums[m] = multiply_row(additions, form, row, column, component(additions, module, acc, m));
    }
    uint32_t result = sums[0];
    if (form.rows > 1)
        result = emit(additions, SpvOpCompositeConstruct, result_type, sums, form.rows);
    PUT(code, SpvOpReturnValue, result);
    put(code, function_end, length(function_end));
}
