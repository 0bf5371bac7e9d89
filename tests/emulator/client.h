/* A plain Level Zero client, shared by the emulator's tests. Every helper asserts success. */
#ifndef TESTS_EMULATOR_CLIENT_H
#define TESTS_EMULATOR_CLIENT_H

#include <level_zero/ze_api.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, ZE_RESULT_SUCCESS)
#define FAILS(call, error) assert_int_equal(call, ZE_RESULT_ERROR_##error)
#define NOT_READY(call) assert_int_equal(call, ZE_RESULT_NOT_READY)
#define NO_EVENTS NULL, 0, NULL
#define FOREVER UINT64_MAX

enum { EVENT_COUNT = 4 };

/* A flag that Debian 12's headers predate. */
enum { IN_ORDER_QUEUE = 1 << 1 };

/* Valid between client_open and client_close. */
extern struct client {
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_module_handle_t module;     /* kernels.spvasm */
    ze_command_list_handle_t list; /* immediate and synchronous */
    ze_event_pool_handle_t pool;
    ze_event_handle_t events[EVENT_COUNT]; /* with timestamps */
} client;

/* A group's setup and teardown. The setup calls zeInit unless client.driver is set. */
int client_open(void **state);
int client_close(void **state);

/* A test's setup. */
int reset_events(void **state);

/* Describes a module that lies beside the test program. Its bytes last until the next call. */
ze_module_desc_t read_module(const char *file_name);

ze_kernel_handle_t new_kernel(ze_module_handle_t module, const char *name);
ze_command_list_handle_t new_list(void);
ze_command_list_handle_t new_immediate_list(ze_command_queue_mode_t mode);
ze_command_list_handle_t new_asynchronous_list(uint32_t ordinal, uint32_t flags);
ze_command_queue_handle_t new_queue(ze_command_queue_mode_t mode);

/* Zeroed memory, for zeMemFree. */
void *new_memory(ze_memory_type_t type, size_t size);

void set_pointer(ze_kernel_handle_t kernel, uint32_t index, const void *pointer);
void copy(void *to, const void *from, size_t size);
uint32_t read_word(const uint32_t *pointer);

/* Appends the kernel `add` on `count` words, from a kernel handle that is destroyed at once. */
void append_add(ze_command_list_handle_t list, uint32_t *words, uint32_t count, uint32_t value,
                ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits);

#endif
