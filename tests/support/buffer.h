/* Poisoned device memory between guards, beside a host copy of what it should hold. The host
 * reaches the device's bytes by copying alone, so this works where memory is not shared. */
#ifndef TESTS_SUPPORT_BUFFER_H
#define TESTS_SUPPORT_BUFFER_H

#include "device.h"

#define GUARD_BYTES 1024

/* Fills with 0xFF. Any other poison seeds varying bytes in which no nibble is zero. */
#define POISON_FF 0

typedef struct {
    uint8_t *ptr;      /* on the device */
    uint8_t *expected; /* on the host; it starts as the poison, and the test edits it */
    uint8_t *actual;   /* on the host; set by buffer_download() */
    size_t bytes;
    size_t lead; /* the bytes before each of the three: a guard, and what lies below `ptr` */
} buffer_t;

/* `ptr` lies `misalignment` bytes past the alignment of gpu_alloc(). */
buffer_t buffer_new(size_t bytes, size_t misalignment, uint64_t poison);

/* The same for a tensor, with room and a guard for whatever lies below `ptr`. */
buffer_t buffer_for(const zefill_layout_t *layout, size_t misalignment, uint64_t poison);

void buffer_free(buffer_t *buffer);

/* Copies `expected` to the device. */
void buffer_upload(const buffer_t *buffer);

/* Copies the device's bytes to `actual`. */
void buffer_download(const buffer_t *buffer);

/* Downloads, and compares with `expected`, guards included. Prints the first differences. */
bool buffer_matches(const buffer_t *buffer);

/* Fails the test with a printf message unless the buffer matches. */
#define ASSERT_BUFFER(buffer, ...)                                                                 \
    do {                                                                                           \
        if (!buffer_matches(buffer))                                                               \
            fail_msg(__VA_ARGS__);                                                                 \
    } while (0)

#endif
