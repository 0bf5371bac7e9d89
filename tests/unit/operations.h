/* One call of each entry point that appends, for the tests of the rules that hold for all. */
#ifndef TESTS_UNIT_OPERATIONS_H
#define TESTS_UNIT_OPERATIONS_H

#include "rig.h"

typedef struct {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    void *ptr;  /* aligned to 8 bytes, with OPERATION_BYTES behind it */
    bool empty; /* ask for no elements */
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
} call_t;

/* On the rig's handle, list and memory, with no events. */
call_t call_on(rig_t *rig);

enum { OPERATION_BYTES = 100000 };

typedef struct {
    const char *name;
    ze_result_t (*append)(const call_t *call);
    uint32_t family; /* ZEFILL_OP_* */
    int launches;
} operation_t;

/* It ends with a NULL name. */
extern const operation_t operations[];

#endif
