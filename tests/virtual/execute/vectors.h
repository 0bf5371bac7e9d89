/* Reads and writes an operand in parts of eight lanes, each lane as 32 bits. */
#ifndef VIRTUAL_VECTORS_H
#define VIRTUAL_VECTORS_H

#include "lanes.h"

enum { WIDTH = 8, MAX_PARTS = MAX_LANES / WIDTH };

typedef uint32_t dwords_t __attribute__((vector_size(32)));
typedef int32_t signed_t __attribute__((vector_size(32)));
typedef float floats_t __attribute__((vector_size(32)));
typedef uint16_t words_t __attribute__((vector_size(16)));
typedef uint64_t pairs_t __attribute__((vector_size(32)));

static const dwords_t lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};

INLINE dwords_t load(const void *from)
{
    dwords_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE dwords_t choose(dwords_t where, dwords_t yes, dwords_t no)
{
    return (yes & where) | (no & ~where);
}

INLINE dwords_t bits_to_lanes(uint32_t bits, size_t part)
{
    return (dwords_t)((lane_bits & (bits >> part * WIDTH)) != 0);
}

INLINE uint32_t lanes_to_bits(dwords_t where)
{
    where &= lane_bits;
    where |= __builtin_shufflevector(where, where, 4, 5, 6, 7, 0, 1, 2, 3);
    where |= __builtin_shufflevector(where, where, 2, 3, 0, 1, 6, 7, 4, 5);
    return where[0] | where[1];
}

INLINE void blend(void *to, dwords_t value, dwords_t where)
{
    value = choose(where, value, load(to));
    memcpy(to, &value, sizeof value);
}

INLINE dwords_t read_part(struct thread *thread, const struct operand *operand, size_t part)
{
    const uint8_t *at = register_at(thread, operand->offset) + part * WIDTH * operand->step_bytes;
    dwords_t bits = {0};
    if (operand->step_bytes == 4) {
        bits = load(at);
    } else if (operand->step_bytes == 0) {
        uint32_t one;
        memcpy(&one, at, sizeof one);
        bits += one;
    } else if (operand->step_bytes == 8) {
        bits = __builtin_shufflevector(load(at), load(at + sizeof bits), 0, 2, 4, 6, 8, 10, 12, 14);
    } else if (operand->step_bytes == 2) {
        words_t words;
        memcpy(&words, at, sizeof words);
        bits = __builtin_convertvector(words, dwords_t);
    } else {
        uint32_t each[WIDTH];
        for (size_t i = 0; i < WIDTH; i++)
            memcpy(&each[i], at + i * operand->step_bytes, 4);
        bits = load(each);
    }
    return ((bits & (uint32_t)operand->keep) ^ (uint32_t)operand->flip) + (uint32_t)operand->add;
}

INLINE void write_part(struct thread *thread, const struct operand *operand, size_t part,
                       dwords_t value, uint32_t enabled)
{
    uint8_t *at = register_at(thread, operand->offset) + part * WIDTH * operand->step_bytes;
    dwords_t where = bits_to_lanes(enabled, part) & (uint32_t)operand->keep, zero = {0};
    if (operand->step_bytes == 4) {
        blend(at, value, where);
    } else if (operand->step_bytes == 8) {
        blend(at, __builtin_shufflevector(value, value, 0, 0, 1, 1, 2, 2, 3, 3),
              __builtin_shufflevector(where, zero, 0, 8, 1, 8, 2, 8, 3, 8));
        blend(at + sizeof value, __builtin_shufflevector(value, value, 4, 4, 5, 5, 6, 6, 7, 7),
              __builtin_shufflevector(where, zero, 4, 8, 5, 8, 6, 8, 7, 8));
    } else if (operand->step_bytes == 2) {
        words_t words, changed = __builtin_convertvector(where, words_t);
        memcpy(&words, at, sizeof words);
        words = (words & ~changed) | (__builtin_convertvector(value, words_t) & changed);
        memcpy(at, &words, sizeof words);
    } else {
        uint32_t each[WIDTH];
        memcpy(each, &value, sizeof each);
        for (uint32_t left = enabled >> part * WIDTH & 0xff; left;) {
            size_t lane = next_lane(&left);
            copy_element(at + lane * operand->step_bytes, &each[lane], operand->bytes);
        }
    }
}

#endif
