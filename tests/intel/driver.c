#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool driver_is_current(void)
{
    return getenv("ZEFILL_MOCK_GPU");
}

bool model_has_native(const model_t *model)
{
    char prefix[16];
    snprintf(prefix, sizeof prefix, " %s.", model->release);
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

/* It calls nothing of zefill, so that no fault of the library can pass for a reason to skip. */
static void probe(const void *argument)
{
    const model_t *model = argument;
    ze_driver_handle_t driver = NULL;
    ze_device_handle_t device = NULL;
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    if (zeInit(0) || zeDriverGet(&(uint32_t){1}, &driver) ||
        zeDeviceGet(driver, &(uint32_t){1}, &device) ||
        zeDeviceGetProperties(device, &properties) || properties.deviceId != model->device_id)
        _exit(EXIT_SKIP);
}

static void require_mode(const model_t *model, bool has_it)
{
    if (has_it)
        return;
    fprintf(stderr, "models.c does not describe %s for this driver\n", model->name);
    exit(EXIT_FAILURE);
}

static void start_capture_mode(const model_t *model)
{
    char device_id[16];
    snprintf(device_id, sizeof device_id, "0x%04x", model->device_id);
    unsetenv("ZE_ENABLE_ALT_DRIVERS");
    setenv("NEOReadDebugKeys", "1", 1);
    setenv("SetCommandStreamReceiver", "1", 1);
    setenv("AUBDumpCaptureFileName", "/dev/null", 1);
    setenv("ProductFamilyOverride", model->capture_family, 1);
    setenv("HardwareInfoOverride", model->capture_topology, 1);
    setenv("ForceDeviceId", device_id, 1);
    /* The sanitizers refuse the way in which the driver would load its compiler. */
    setenv("DisableDeepBind", "1", 1);

    /* Some later drivers crash in capture mode, so another process tries it first. */
    if (run_in_child(probe, model) != EXIT_SUCCESS) {
        printf("Intel's Level Zero driver is absent, or cannot pose as %s\n", model->name);
        exit(EXIT_SKIP);
    }
}

void driver_open(const model_t *model)
{
    require_mode(model, driver_is_current() ? model->tiles > 0 : model->capture_family != NULL);
    if (driver_is_current())
        setenv("ZEFILL_MOCK_GPU", model->name, 1);
    else
        start_capture_mode(model);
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
