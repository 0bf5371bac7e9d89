/* A stubbed device with an open handle and a list, for unit tests and fuzzers. */
#ifndef TESTS_UNIT_RIG_H
#define TESTS_UNIT_RIG_H

#include <zefill/zefill.h>

#include "stub/stub.h"

/* The context's one allocation, which any valid layout fits in. */
#define MEMORY ((uintptr_t)1 << 40)
#define MEMORY_BYTES ((size_t)1 << 62)

typedef struct {
    list_t list;
    zefill_handle_t zefill;
    context_t context;
    device_t device;
    driver_t driver;
} rig_t;

/* Sets up stub_arc() with no handle. A test may change it before it opens. */
void rig_init(rig_t *rig);

ze_result_t rig_open(rig_t *rig, const zefill_options_t *options);

/* Closes the handle, if any, and empties the list. */
void rig_close(rig_t *rig);

/* The list's only command, which must be a launch. It lasts until the next append, as the list is
 * emptied. */
const command_t *rig_take_launch(rig_t *rig);

/* Exports the handle's cache, and returns its size. */
enum { BLOB_CAPACITY = 4096 };
size_t rig_export(rig_t *rig, uint8_t blob[BLOB_CAPACITY]);

zefill_device_info_t rig_info(const rig_t *rig);

/* A made-up address. */
void *address(uintptr_t value);

#endif
