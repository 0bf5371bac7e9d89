/* The loop that runs a thread, and control flow. Lanes that a branch leaves behind are parked until
 * the thread reaches the instruction that they wait for. */
#include "gpu.h"
#include "lanes.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>

void thread_stop(struct thread *thread, const struct instruction *at, const char *format, ...)
{
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fault("kernel \"%s\" stopped at 0x%04X, as %s:\n    %s", thread->group->kernel_name,
          at->address, reason, at->text);
}

static void follow_rounding_mode(const struct thread *thread)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    int mode = modes[thread->registers.control[0] >> 4 & 3];
    if (mode != fegetround())
        fesetround(mode);
}

static void execute_control(struct thread *thread, const struct instruction *in)
{
    enum { KEEPS_SUBNORMALS = 0x4c0 };
    execute_integer(thread, in);
    follow_rounding_mode(thread);
    if (~thread->registers.control[0] & KEEPS_SUBNORMALS)
        thread_stop(thread, in, "the virtual GPU cannot flush subnormal numbers");
}

/* Instructions run one after the other here, so there is nothing to wait for. */
static void execute_nothing(struct thread *thread, const struct instruction *in)
{
}

/* Arc's compiler chains a dummy before a dpas, which must not see the dummy's result. */
static bool is_dummy_dpas(const struct instruction *in)
{
    return is_null(&in->sources[0]) && strstr(in->text, "Atomic") &&
           in->sources[1].offset == in->destination.offset &&
           in->sources[2].offset == in->destination.offset;
}

static execute_t find_executor(const struct instruction *in)
{
    if (in->opcode == OP_SEND)
        return in->message->ends_thread ? NULL : execute_send;
    if (in->opcode == OP_SYNC || in->opcode == OP_NOP)
        return execute_nothing;
    if (in->opcode == OP_UNKNOWN || !in->source_count)
        return NULL;
    if (in->opcode == OP_MULLH)
        return execute_mullh;
    if (in->opcode == OP_DPAS)
        return is_dummy_dpas(in) ? execute_nothing : execute_dpas;
    if (in->destination.offset == offsetof(struct registers, control))
        return execute_control;
    bool has_real =
        is_real(in->sources[0].type) || (in->opcode != OP_CMP && is_real(in->destination.type));
    if (in->lanes == 1 && !has_real)
        return execute_one_integer;
    execute_t fast = in->destination.bytes == 8 ? find_qword_executor(in) : find_dword_executor(in);
    if (fast)
        return fast;
    return has_real ? execute_real : execute_integer;
}

void prepare_instruction(struct instruction *instruction)
{
    instruction->execute = find_executor(instruction);
}

static void park(struct thread *thread, uint32_t lanes, const struct instruction *until)
{
    if (!lanes)
        return;
    thread->registers.active &= ~lanes;
    uint32_t i = 0;
    while (i < thread->parked_count && thread->parked[i].until != until)
        i++;
    if (i == thread->parked_count) {
        thread->parked[thread->parked_count++].until = until;
        thread->parked[i].lanes = 0;
    }
    thread->parked[i].lanes |= lanes;
}

static void wake(struct thread *thread, const struct instruction *at)
{
    for (uint32_t i = 0; i < thread->parked_count; i++) {
        if (thread->parked[i].until == at) {
            thread->registers.active |= thread->parked[i].lanes;
            thread->parked[i] = thread->parked[--thread->parked_count];
            return;
        }
    }
}

static struct instruction *branch(struct thread *thread, struct instruction *in)
{
    wake(thread, in);
    uint32_t active = thread->registers.active, bits = predicate(thread, in);
    /* A branch of one lane decides for them all. */
    uint32_t taken = active & (in->lanes == 1 ? 0 - bits : bits << in->first_lane);
    switch (in->opcode) {
    case OP_CALL:
        if (!taken)
            return in + 1;
        if (thread->call_depth == MAX_CALL_DEPTH)
            thread_stop(thread, in, "calls are nested too deeply");
        thread->calls[thread->call_depth].return_to = in + 1;
        thread->calls[thread->call_depth++].lanes = active;
        thread->registers.active = taken;
        return in->jumps[0];
    case OP_RET:
        if ((thread->registers.active &= ~taken) || !thread->call_depth)
            return in + 1;
        thread->registers.active = thread->calls[--thread->call_depth].lanes;
        return thread->calls[thread->call_depth].return_to;
    case OP_JMPI:
        return bits ? in->jumps[0] : in + 1;
    case OP_GOTO:
    case OP_WHILE:
        if (in->jumps[1] > in) {
            park(thread, taken, in->jumps[1]);
            break;
        }
        park(thread, active & ~taken, in + 1);
        return taken ? in->jumps[1] : in + 1;
    case OP_IF:
        park(thread, active & ~taken, in->jumps[0]);
        break;
    case OP_ELSE:
        park(thread, active, in->jumps[1]);
        wake(thread, in + 1);
        break;
    case OP_BREAK: /* It names the loop's while. */
        park(thread, taken, in->jumps[1] + 1);
        break;
    default:
        break;
    }
    return thread->registers.active ? in + 1 : in->jumps[0];
}

/* Handles what has no executor. Returns the next instruction. */
static struct instruction *steer(struct thread *thread, struct instruction *in)
{
    if (is_flow(in->opcode)) {
        struct instruction *next = branch(thread, in);
        wake(thread, next);
        return next;
    }
    if (in->opcode == OP_BARRIER) {
        if (!thread->has_signalled)
            thread_stop(thread, in, "the thread waits at a barrier that it has not signalled");
        thread->has_signalled = false;
        thread->state = AT_BARRIER;
    } else if (in->opcode == OP_SEND) {
        if (thread->parked_count)
            thread_stop(thread, in, "the thread ends while lanes are parked");
        thread->state = ENDED;
    } else {
        thread_stop(thread, in, "the virtual GPU lacks this instruction");
    }
    return in + 1;
}

void thread_run(struct thread *thread)
{
    follow_rounding_mode(thread);
    struct instruction *in = thread->next;
    for (thread->state = RUNNING; thread->state == RUNNING; in = steer(thread, in)) {
        for (; in->runs++, in->execute; in++)
            in->execute(thread, in);
    }
    thread->next = in;
}
