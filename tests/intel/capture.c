#include "capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "prng.h"

static const model_t models[] = {
    {"tiger-lake", "tgllp", "1x6x16", "12.0", 0x9a49, 8 | 16 | 32, 128, 0},
    {"alder-lake", "adlp", "1x6x16", "12.3", 0x46a6, 8 | 16 | 32, 128, 0},
    {"dg1", "dg1", "1x6x16", "12.10", 0x4905, 8 | 16 | 32, 128, 0},
    {"arc-a770", "dg2", "8x4x16", "12.55", 0x56a0, 8 | 16 | 32, 256, 8},
    {"arc-a380", "dg2", "2x4x16", "12.56", 0x56a5, 8 | 16 | 32, 256, 8},
    {"pvc", "pvc", "8x8x8", "12.60", 0x0bd5, 16 | 32, 256, 16},
    /* Older than Xe, so that no build has a binary for it. */
    {"ice-lake", "icllp", "1x8x8", "11.0", 0x8a52, 8 | 16 | 32, 128, 0},
};

const model_t *model_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (name && strcmp(name, models[i].name) == 0)
            return &models[i];
    fputs("name one of these GPUs:", stderr);
    for (size_t i = 0; i < COUNT_OF(models); i++)
        fprintf(stderr, " %s", models[i].name);
    fputs("\n", stderr);
    exit(EXIT_FAILURE);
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

void capture_open(const model_t *model)
{
    char device_id[16];
    snprintf(device_id, sizeof device_id, "0x%04x", model->device_id);
    unsetenv("ZE_ENABLE_ALT_DRIVERS");
    setenv("NEOReadDebugKeys", "1", 1);
    setenv("SetCommandStreamReceiver", "1", 1);
    setenv("AUBDumpCaptureFileName", "/dev/null", 1);
    setenv("ProductFamilyOverride", model->family, 1);
    setenv("HardwareInfoOverride", model->topology, 1);
    setenv("ForceDeviceId", device_id, 1);
    /* The sanitizers refuse the way in which the driver would load its compiler. */
    setenv("DisableDeepBind", "1", 1);

    /* Some later drivers crash in capture mode, so another process tries it first. */
    if (run_in_child(probe, model) != EXIT_SUCCESS) {
        printf("Intel's Level Zero driver is absent, or cannot pose as %s\n", model->name);
        exit(EXIT_SKIP);
    }
    assert_true(gpu_open(true, NULL));
    zefill_close(gpu.zefill);
    gpu.zefill = NULL;
}

zefill_handle_t open_with(zefill_options_t options)
{
    zefill_handle_t zefill;
    ASSERT_OK(zefill_open(gpu.context, gpu.device, &options, &zefill));
    return zefill;
}
