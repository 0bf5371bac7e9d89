/* The copy engine, for linear memory. The driver uses it unasked, to fill and to migrate. */
#include "queue.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

struct rows {
    uint64_t start, pitch_bytes;
};

static uint64_t within_page(uint64_t address, uint64_t bytes)
{
    uint64_t left = PAGE_BYTES - address % PAGE_BYTES;
    return bytes < left ? bytes : left;
}

/* It goes by pages, as a row may run from one window into the next. */
static void copy(const struct space *space, struct rows to, struct rows from, uint64_t row_bytes,
                 uint64_t row_count)
{
    for (uint64_t row = 0; row < row_count; row++) {
        uint64_t a = to.start + row * to.pitch_bytes, b = from.start + row * from.pitch_bytes;
        for (uint64_t left = row_bytes, part; left; left -= part, a += part, b += part) {
            part = within_page(a, within_page(b, left));
            memmove(space_at(space, a, part), space_at(space, b, part), part);
        }
    }
}

static void fill(const struct space *space, struct rows to, const void *pixel, uint64_t pixel_bytes,
                 uint64_t row_bytes, uint64_t row_count)
{
    for (uint64_t row = 0; row < row_count; row++) {
        uint64_t start = to.start + row * to.pitch_bytes;
        for (uint64_t done = 0; done < row_bytes;) {
            uint64_t part = within_page(start + done, row_bytes - done);
            for (uint8_t *at = space_at(space, start + done, part); part--; done++)
                *at++ = ((const uint8_t *)pixel)[done % pixel_bytes];
        }
    }
}

void run_blit(const struct space *space, const uint32_t *w)
{
    enum { XY_BLOCK_COPY = 0x41, XY_FAST_COLOR = 0x44, MEM_COPY = 0x5a, MEM_SET = 0x5b };
    uint64_t pixel_bytes = (uint8_t[8]){1, 2, 4, 8, 12, 16}[field(w[0], 21, 19)];
    uint64_t width = field(w[3], 15, 0), height = w[3] >> 16;
    uint64_t matrix_rows = field(w[0], 17, 17) ? w[2] + 1 : 1;
    switch (field(w[0], 28, 22)) {
    case MEM_COPY:
        copy(space, (struct rows){qword(w + 7), w[4] + 1}, (struct rows){qword(w + 5), w[3] + 1},
             w[1] + 1, matrix_rows);
        break;
    case MEM_SET:
        fill(space, (struct rows){qword(w + 4), w[3] + 1}, &(uint8_t){w[6] >> 24}, 1, w[1] + 1,
             matrix_rows);
        break;
    case XY_BLOCK_COPY:
        copy(space, (struct rows){qword(w + 4), field(w[1], 17, 0) + 1},
             (struct rows){qword(w + 9), field(w[8], 17, 0) + 1}, width * pixel_bytes, height);
        break;
    case XY_FAST_COLOR:
        fill(space, (struct rows){qword(w + 4), field(w[1], 17, 0) + 1}, w + 7, pixel_bytes,
             width * pixel_bytes, height);
        break;
    default:
        fault("it lacks the command %08x", w[0]);
    }
}
