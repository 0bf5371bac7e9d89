/* Reads the text of Intel's disassembler. */
#ifndef VIRTUAL_DECODE_H
#define VIRTUAL_DECODE_H

#include "instruction.h"

/* Decodes one line, and keeps a pointer into it. What it cannot read becomes OP_UNKNOWN. */
void decode_instruction(struct instruction *out, const char *line, const struct dialect *dialect);

/* The parts of that. Each reads at *text, moves it on, and returns false if it cannot. */
bool decode_operand(struct operand *out, const char **text, uint32_t lanes,
                    const struct dialect *dialect);
bool decode_message(struct instruction *out, const char *unit, const char *text,
                    const struct dialect *dialect);

/* Gives an operand another type, and works out `keep`, `flip` and `add` for it. */
void operand_set_type(struct operand *operand, enum type type);

/* Skips spaces, and then `word` if it comes next. */
bool take(const char **text, const char *word);

/* Reads a decimal or hexadecimal integer. It gives 0 if there is none. */
int64_t take_number(const char **text);

#endif
