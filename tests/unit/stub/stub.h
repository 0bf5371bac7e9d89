/* A Level Zero that records and runs nothing, linked in place of the loader. Drivers, devices,
 * contexts and lists are plain structs that a test owns. Addresses are made up. A call that breaks
 * one of Level Zero's rules aborts the program. */
#ifndef TESTS_UNIT_STUB_H
#define TESTS_UNIT_STUB_H

#include <level_zero/ze_api.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Aborts with the condition's text. Unlike cmocka's checks, it works on any thread. */
#define REQUIRE(condition) ((condition) ? (void)0 : stub_abort(__FILE__, __LINE__, #condition))
_Noreturn void stub_abort(const char *file, int line, const char *condition);

/* The embedded binaries are texts that start with these. The stub's compiler makes the third. */
#define STUB_SPIRV "spirv of "
#define STUB_EMBEDDED "embedded binary of "
#define STUB_COMPILED "compiled from "
#define STUB_BUILD_LOG "error: the stub's compiler says no"

typedef enum { CODE_SPIRV, CODE_EMBEDDED, CODE_CACHED, CODE_KINDS } code_t;

typedef struct _ze_driver_handle_t {
    uint32_t version;
} driver_t;

typedef struct _ze_device_handle_t {
    ze_device_properties_t core;
    ze_device_compute_properties_t compute;
    uint32_t ip_version;                         /* 0: the driver does not know the extension */
    uint32_t dot_product_flags;                  /* bit 1 is dpas */
    bool system_memory;                          /* kernels reach what malloc gives */
    ze_device_memory_access_properties_t access; /* but for what `system_memory` adds */
    bool peer_atomics;
    uint32_t kernel_group_limit; /* 0: the device's */
    ze_result_t load_result[CODE_KINDS];
    ze_result_t block_result; /* if a failure, of any code of the module with block writes */
    _Atomic int load_attempts[CODE_KINDS];
} device_t;

/* An Arc A770 under a driver that tells its IP version. */
device_t stub_arc(void);

enum { STUB_PAGE = 65536 };

typedef struct {
    uintptr_t base;
    size_t bytes;
} range_t;

/* An allocation inside the reservation is one of its mappings. */
typedef struct _ze_context_handle_t {
    range_t allocations[8];
    range_t reservation;
    ze_memory_type_t memory_type; /* of every allocation; 0 is device memory */
    device_t *owner;
} context_t;

typedef struct {
    char kernel[48]; /* empty for a barrier */
    char module[48];
    code_t code;
    char build_flags[128];
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t waits[4];
    uint32_t group_size, group_count;
    uint32_t pointer_count; /* every argument but the last */
    const void *pointers[65];
    size_t args_bytes;
    _Alignas(16) uint8_t args[2048];
} command_t;

typedef struct _ze_command_list_handle_t {
    context_t *context;
    device_t *device;
    void (*during_launch)(void); /* runs before the launch is recorded, and may block */
    void (*observe)(
        const command_t *command); /* if set, it gets the commands in place of the list */
    int count;
    command_t commands[8];
} list_t;

typedef struct {
    _Atomic long steps; /* driver calls and allocations */
    _Atomic long modules_made, kernels_made;
    _Atomic long modules, kernels, logs, allocations; /* alive now */
    long failing_step;                                /* 0 for none */
    ze_result_t failure;
    const char *failed; /* the function that was made to fail, or NULL */
    bool gone;          /* any further step aborts */
} stub_t;

extern stub_t stub;

/* Makes step `n` from now fail, counting from 1: a driver call with `failure`, an allocation with
 * NULL. 0 makes none fail. */
void stub_fail_step(long n, ze_result_t failure);

/* How many modules, kernels, build logs and allocations are alive. */
long stub_alive(void);

/* For the stub's own files. Counting is relaxed, or it would hide races from ThreadSanitizer. */
#define ADD(counter, n) atomic_fetch_add_explicit(&(counter), n, memory_order_relaxed)
ze_result_t stub_step(const char *function);
#define STEP()                                                                                     \
    do {                                                                                           \
        if (stub_step(__func__) != ZE_RESULT_SUCCESS)                                              \
            return stub.failure;                                                                   \
    } while (0)
void *__real_calloc(size_t count, size_t size);
void __real_free(void *ptr);

#endif
