/* One device, reached through the real loader, for cmocka tests. A failed driver call fails the
 * running test. */
#ifndef TESTS_SUPPORT_DEVICE_H
#define TESTS_SUPPORT_DEVICE_H

#include <zefill/zefill.h>

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The exit status that Meson counts as a skip. */
#define EXIT_SKIP 77

#define NO_EVENTS NULL, 0, NULL

/* A wait that takes this long has hung. */
#define WAIT_LIMIT_NS 240000000000u

#define ASSERT_OK(call) assert_ok((call), #call, __FILE__, __LINE__)
void assert_ok(ze_result_t result, const char *call, const char *file, int line);

typedef struct {
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_device_properties_t properties;
    bool is_hardware; /* an Intel GPU, and not the emulator */
    ze_context_handle_t context;
    uint32_t compute_ordinal;
    ze_command_queue_handle_t queue; /* for list_execute() */
    ze_memory_type_t memory; /* for gpu_alloc(): device, unless a test sets host or shared */
    zefill_handle_t zefill;
    zefill_device_info_t info;
} test_device_t;

/* Set by gpu_open(), and used by every call below. To hold two devices, copy it and open again. */
extern test_device_t gpu;

/* Opens the first device, or with `intel_only` the first Intel GPU. Returns
 * false if there is none. A device that is present but broken ends the program with a failure. */
bool gpu_open(bool intel_only, const zefill_options_t *options);
void gpu_open_on(ze_driver_handle_t driver, ze_device_handle_t device,
                 const zefill_options_t *options);
void gpu_close(void);

/* Returns how many of the driver's devices it wrote. */
uint32_t list_devices(ze_driver_handle_t driver, ze_device_handle_t *devices, uint32_t capacity);

/* Regular lists are not in order: separate dependent commands with list_barrier(). */
ze_command_list_handle_t list_new(void);
ze_command_list_handle_t list_new_immediate(ze_command_queue_mode_t mode);
void list_barrier(ze_command_list_handle_t list);

/* Starts a closed list on a queue of its own, which queue_finish() waits for and destroys. */
ze_command_queue_handle_t queue_start(ze_command_list_handle_t list);
void queue_finish(ze_command_queue_handle_t queue);

/* Executes a closed list, and waits for it. Thread-safe. */
void list_execute(ze_command_list_handle_t list);

/* Closes and executes a regular list, waits for it, and destroys it. Thread-safe. */
void list_run(ze_command_list_handle_t list);

/* Copies between any two kinds of memory, and waits. Thread-safe. */
void gpu_copy(void *to, const void *from, size_t bytes);

/* For gpu_free(). Device memory is aligned to 256 bytes, and the others as the driver likes. */
void *gpu_alloc(size_t bytes);
void gpu_free(void *ptr);

#define EVENT_COUNT 4

/* Unsignalled events that the host can signal and query. */
typedef struct {
    ze_event_pool_handle_t pool;
    ze_event_handle_t at[EVENT_COUNT];
} events_t;

events_t events_new(void);
void events_free(events_t *events);

#endif
