/* A build for many targets packs its native binaries. This program's library has one such module,
 * and the argument is the file that it was made from. */
#include <stdio.h>

#include "capture.h"
#include "spy.h"

static const model_t *model;
static const char *path;

static void compare_with_file(const uint8_t *code, size_t bytes)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (size_t i = 0; i < bytes; i++)
        assert_int_equal(code[i], fgetc(file));
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
}

static void the_driver_gets_the_original_bytes(void **state)
{
    spy.see_native = compare_with_file;
    zefill_options_t options = {.preload = ZEFILL_OP_RANDOM, .never_compile = 1};
    zefill_handle_t zefill;
    ze_result_t result = zefill_open(gpu.context, gpu.device, &options, &zefill);
    assert_int_equal(result == ZE_RESULT_SUCCESS, model_has_native(model));
    assert_int_equal(spy.natives_offered, 1);
    zefill_close(zefill);
}

int main(int argc, char **argv)
{
    path = argv[1];
    model = model_named("arc-a770");
    capture_open(model);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_driver_gets_the_original_bytes)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gpu_close();
    return failures;
}
