#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const model_t *this_model(void)
{
    return model_named(getenv("ZEFILL_VIRTUAL_GPU"));
}

bool model_has_native(const model_t *model)
{
    char prefix[32];
    snprintf(prefix, sizeof prefix, " %u.%u.", model->ip / IP(1, 0), model->ip % IP(1, 0));
    return strstr(" " NATIVE_VERSIONS, prefix);
}

int run_in_child(void (*job)(const void *argument), const void *argument)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        job(argument);
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : -1;
}

void driver_open(const model_t *model)
{
    setenv("ZEFILL_VIRTUAL_GPU", model->name, 1);
    assert_true(gpu_open(true, NULL));
    assert_int_equal(gpu.properties.deviceId, model->device_id);
    zefill_close(gpu.zefill);
    gpu.zefill = NULL;
}

zefill_handle_t open_with(zefill_options_t options)
{
    zefill_handle_t zefill;
    ASSERT_OK(zefill_open(gpu.context, gpu.device, &options, &zefill));
    return zefill;
}
