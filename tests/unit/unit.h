/* cmocka, the rig, and the checks that the unit tests share. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "calls.h"
#include "prng.h"
#include "rig.h"

/* Made afresh for each test. After it, the handle is closed and nothing may be left alive. */
extern rig_t rig;
int unit_setup(void **state);
int unit_teardown(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define UNIT(name) cmocka_unit_test_setup_teardown(name, unit_setup, unit_teardown)

#define assert_ok(call) check_result(call, ZE_RESULT_SUCCESS, NULL, __FILE__, __LINE__)

/* `call` gives ZE_RESULT_ERROR_`error`, with `cause` in the message, and the rig's list is empty.
 */
#define assert_refused(call, error, cause)                                                         \
    check_result(call, ZE_RESULT_ERROR_##error, cause, __FILE__, __LINE__)
void check_result(ze_result_t result, ze_result_t expected, const char *cause, const char *file,
                  int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#define TARGET(ptr) rig.zefill, &rig.list, address(ptr)
#define NO_EVENTS NULL, 0, NULL
#define OPEN(...) rig_open(&rig, &(zefill_options_t){__VA_ARGS__})
#define DIMS(...) ((const int64_t[ZEFILL_MAX_DIMS]){__VA_ARGS__})

/* Whether this program's library embeds native binaries. */
bool embeds_native(void);

/* On a rig's handle, list and memory, with no events. */
call_t call_on(rig_t *on);

/* The launches in a list, without its barriers. */
int count_launches(const list_t *list);

/* Appends `op` to the rig's list, after emptying it. */
ze_result_t append(const operation_t *op);

/* Appends every operation, which must succeed, and empties the list. */
void append_all(void);

/* What the rig's handle tells of the module that a launch came from. */
zefill_module_info_t module_of(const command_t *launch);

/* The layout of a tag that must be valid. */
zefill_layout_t tagged(zefill_dtype_t dtype, const char *tag, const int64_t *dims);

#endif
