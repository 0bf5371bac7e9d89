/* The descriptors of messages, whose bits say what a send does. */
#ifndef VIRTUAL_DESCRIPTOR_H
#define VIRTUAL_DESCRIPTOR_H

#include "instruction.h"

/* These fill in a message, or return false for one that the virtual GPU lacks. */
bool decode_port_0(struct message *out, uint32_t bits);
bool decode_port_1(struct message *out, uint32_t bits);
bool decode_cache(struct message *out, uint32_t bits, uint32_t extended,
                  const struct dialect *dialect);
bool decode_wide_cache(struct message *out, uint64_t bits);

static inline uint32_t field(uint64_t bits, int high, int low)
{
    return (uint32_t)(bits >> low) & ((2U << (high - low)) - 1);
}

static inline bool make_atomic(struct message *out, enum atomic atomic)
{
    out->access = ATOMIC;
    out->atomic = atomic;
    return atomic && out->element_bytes >= 4 && (atomic != ATOMIC_FADD || out->element_bytes == 4);
}

static inline void make_block(struct message *out, uint32_t bytes, uint32_t alignment)
{
    out->is_block = true;
    out->elements = 1;
    out->element_bytes = out->slot_bytes = bytes;
    out->alignment = alignment;
}

/* Each lane moves `elements` adjacent elements. Only a single one may be misaligned. */
static inline void make_scattered(struct message *out, uint32_t elements, uint32_t element_bytes)
{
    out->elements = elements;
    out->element_bytes = element_bytes;
    out->slot_bytes = element_bytes < 4 ? 4 : element_bytes;
    out->alignment = elements > 1 ? element_bytes : 1;
}

/* A set of channels is a count of dwords, if it has no gap. */
static inline bool make_channels(struct message *out, uint32_t channels)
{
    make_scattered(out, (uint32_t)__builtin_popcount(channels), 4);
    out->alignment = 4;
    return channels && (channels & (channels + 1)) == 0;
}

#endif
