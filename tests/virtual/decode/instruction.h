/* A decoded instruction, and the registers that its operands point into. */
#ifndef VIRTUAL_INSTRUCTION_H
#define VIRTUAL_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 32, MAX_REGISTERS = 256, MAX_REGISTER_BYTES = 64, ACCUMULATORS = 16 };
enum { MAX_GATHERED_REGISTERS = 16 };

/* An operand is a byte offset into this. Registers of 32 bytes lie back to back too. */
struct registers {
    uint8_t general[MAX_REGISTERS * MAX_REGISTER_BYTES];
    uint32_t accumulator[ACCUMULATORS * MAX_REGISTER_BYTES / 4];
    uint32_t accumulator_high[MAX_LANES]; /* an integer product keeps 64 bits */
    uint32_t flags[4];
    uint16_t address[16];
    uint8_t scalar[64]; /* s0 */
    uint32_t control[4];
    uint32_t state[4];
    uint32_t active; /* ce0: the lanes that control flow has not parked */
    /* The null register. It also lets a vector read run past any register above. */
    _Alignas(64) uint8_t null[MAX_LANES * 32];
};

/* X(enumerator, mnemonic, sources). To add an opcode, list it here and give it a case in
 * execute/integer.c or execute/real.c. */
/* clang-format off */
#define OPCODES(X)                                                                                 \
    X(MOV, "mov", 1)      X(SEL, "sel", 2)      X(CSEL, "csel", 3)    X(CMP, "cmp", 2)             \
    X(NOT, "not", 1)      X(AND, "and", 2)      X(OR, "or", 2)        X(XOR, "xor", 2)             \
    X(SHL, "shl", 2)      X(SHR, "shr", 2)      X(ASR, "asr", 2)      X(BFN, "bfn", 3)             \
    X(ROL, "rol", 2)      X(CBIT, "cbit", 1)    X(LZD, "lzd", 1)      X(FBL, "fbl", 1)             \
    X(ADD, "add", 2)      X(ADD3, "add3", 3)    X(ADDC, "addc", 2)    X(SUBB, "subb", 2)           \
    X(MUL, "mul", 2)      X(MACH, "mach", 2)    X(MACL, "macl", 2)    X(MULLH, "mullh", 2)         \
    X(MAD, "mad", 3)      X(DPAS, "dpas", 3)    X(INV, "math.inv", 1) X(IQOT, "math.iqot", 2)      \
    X(RNDD, "rndd", 1)    X(RNDU, "rndu", 1)    X(RNDE, "rnde", 1)    X(RNDZ, "rndz", 1)           \
    X(LOG, "math.log", 1) X(EXP, "math.exp", 1) X(SQT, "math.sqt", 1) X(RSQT, "math.rsqt", 1)      \
    X(SIN, "math.sin", 1) X(COS, "math.cos", 1) X(FRC, "frc", 1)      X(IREM, "math.irem", 2)      \
    X(FBH, "fbh", 1)      X(ROR, "ror", 2)      X(DP4A, "dp4a", 3)    X(MADM, "madm", 3)           \
    X(INVM, "math.invm", 2)                     X(RSQTM, "math.rsqtm", 1)                          \
    /* Control flow, from BREAK to WHILE. */                                                       \
    X(BREAK, "break", 0)  X(GOTO, "goto", 0)    X(JOIN, "join", 0)                                 \
    X(IF, "if", 0)        X(ELSE, "else", 0)    X(ENDIF, "endif", 0)  X(JMPI, "jmpi", 0)           \
    X(CALL, "call", 0)    X(RET, "ret", 0)      X(WHILE, "while", 0)                               \
    X(SEND, "send", 0)    X(SENDG, "sendg", 0)  X(BARRIER, "sync.bar", 0)                          \
    X(SYNC, "sync", 0)    X(NOP, "nop", 0)
/* clang-format on */

enum opcode {
    OP_UNKNOWN, /* or one that could not be decoded; it stops the thread that reaches it */
#define X(name, mnemonic, sources) OP_##name,
    OPCODES(X)
#undef X
};

enum type { UB, B, UW, W, UD, D, UQ, Q, HF, BF, F, DF };

static inline bool is_real(enum type type)
{
    return type >= HF;
}

static inline bool is_signed(enum type type)
{
    return type == B || type == W || type == D || type == Q;
}

enum operand_kind {
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE,
    OPERAND_NIBBLES,          /* an immediate with four bits for each lane */
    OPERAND_INDIRECT,         /* a region at the offset in one address register */
    OPERAND_INDIRECT_BY_ROWS, /* each row has an address register of its own */
};

enum { IRREGULAR = 0xff };

struct operand {
    /* A source's value is ((bits & keep) ^ flip) + add. This one formula extends the sign, applies
     * the modifiers (but for an integer's abs), and gives an immediate. */
    uint64_t keep, flip, add;
    int16_t offset;
    uint8_t step_bytes; /* from lane to lane, or IRREGULAR */
    uint8_t bytes;
    uint8_t type, kind;
    uint8_t row_stride, row_width, stride; /* the region, in elements */
    uint8_t address_index;
    bool is_negated, is_absolute;
};

enum condition { ALWAYS, EQ, NE, LT, LE, GT, GE, UNORDERED, EARLY_OUT };

/* The units of a vector engine. Messages and waits take none of them. */
enum pipe { NO_PIPE, INTEGER_PIPE, FLOAT_PIPE, MATHS_PIPE, F64_PIPE };

enum access { ACCESS_NONE, LOAD, PREFETCH, STORE, ATOMIC, SIGNAL_BARRIER };
enum memory { GLOBAL, LOCAL, PAYLOAD };
enum surface_kind {
    NO_SURFACE,
    SURFACE_BINDLESS,
    SURFACE_STATE,
    SURFACE_IN_TABLE,
    SURFACE_SCRATCH
};
/* clang-format off */
enum atomic {
    NO_ATOMIC, ATOMIC_READ, ATOMIC_SET, ATOMIC_SET_IF, ATOMIC_INC, ATOMIC_DEC, ATOMIC_ADD, ATOMIC_SUB,
    ATOMIC_MIN, ATOMIC_MAX, ATOMIC_UMIN, ATOMIC_UMAX, ATOMIC_AND, ATOMIC_OR, ATOMIC_XOR, ATOMIC_FADD,
};
/* clang-format on */

/* What a send does. A block message has one address, and one element that is the whole block. */
struct message {
    enum access access;
    enum memory memory;
    enum atomic atomic;
    bool is_block, ends_thread;
    /* A lane's address is base + its index x address_scale + address_offset. */
    uint32_t address_bytes, address_scale, alignment;
    int32_t address_offset;
    bool has_base, has_signed_indices;
    uint32_t base;                      /* its offset in s0 */
    enum surface_kind surface_kind;     /* with one, the base is the surface's start */
    uint32_t surface, surface_register; /* its index in the table, or the offset of its handle */
    uint32_t elements, element_bytes;   /* for each lane, in memory */
    uint32_t slot_bytes;                /* from lane to lane, in the registers */
    uint32_t run_bytes;                 /* from element to element, in the registers */
    /* Offsets into the registers, or for the first two into the gathered ones. */
    uint32_t addresses, data, result;
    uint32_t gathered_registers, gather_list; /* Xe3 lists a message's registers in s0 */
    uint64_t sent, lines, conflicts, bytes;   /* totals, of the runs that had a lane enabled */
};

struct thread;
struct instruction;
typedef void (*execute_t)(struct thread *thread, const struct instruction *instruction);

struct instruction {
    execute_t execute; /* NULL for control flow */
    uint64_t runs;
    uint32_t lane_mask; /* one bit for each lane, from bit 0 */
    uint8_t opcode, lanes, first_lane, source_count;
    bool ignores_mask; /* (W) */
    bool is_predicated, inverts_predicate, needs_all;
    uint8_t predicate_group;  /* how many flag bits .any or .all joins; 0 for none */
    uint8_t flag, flag_shift; /* the flag register, and lane 0's bit in it */
    uint8_t condition;
    bool saturates, writes_accumulator;
    uint8_t function; /* bfn's truth table, or dpas's rows */
    uint8_t pipe;
    uint8_t span; /* the registers that its widest operand spans */
    struct operand destination, sources[3];
    int32_t jump_bytes[2];
    struct instruction *jumps[2]; /* where to go with no lane left, and where lanes go */
    struct message *message;
    uint32_t address;
    const char *text;
};

/* What decoding must know of a GPU. */
struct dialect {
    uint32_t register_bytes;
    bool has_macl;            /* so mach always gives the high word */
    bool has_message_offsets; /* in the extended descriptor */
};

static inline bool is_null(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER &&
           operand->offset >= (int)offsetof(struct registers, null);
}

static inline bool is_flow(enum opcode opcode)
{
    return opcode >= OP_BREAK && opcode <= OP_WHILE;
}

#endif
