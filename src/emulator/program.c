#include "program.h"
#include "backend.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The whole of a file with a NUL after it, for the caller to free; NULL on failure. */
static char *read_file(int file, size_t *size)
{
    off_t end = lseek(file, 0, SEEK_END);
    char *bytes = end < 0 ? NULL : calloc(1, end + 1);
    if (bytes && pread(file, bytes, end, 0) != end) {
        free(bytes);
        return NULL;
    }
    *size = end;
    return bytes;
}

static cl_program create_from_file(int file, FILE *log)
{
    size_t size;
    char *bytes = read_file(file, &size);
    const unsigned char *binary = (const unsigned char *)bytes;
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = bytes ? clCreateProgramWithBinary(backend.context, 1, &backend.device,
                                                           &size, &binary, NULL, &error)
                               : NULL;
    if (!program)
        fprintf(log, "the translated module was refused with OpenCL error %d\n", error);
    free(bytes);
    return program;
}

/* Runs llvm-spirv with `files` as its stdin, stdout and stderr. */
static bool translate(const int files[3], FILE *log)
{
    char *tool = getenv("ZEFILL_EMULATOR_LLVM_SPIRV");
    char *arguments[] = {tool ? tool : "llvm-spirv-15", "-r", "/dev/stdin", "-o", "-", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        fprintf(log, "cannot run %s, which this OpenCL device needs: %s\n", arguments[0],
                strerror(error));
        return false;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status) {
        size_t size;
        char *messages = read_file(files[2], &size);
        fprintf(log, "%s failed:\n%s", arguments[0], messages ? messages : "");
        free(messages);
    }
    return status == 0;
}

static cl_program create_from_spir(const struct spirv *spirv, FILE *log)
{
    int files[3];
    for (int i = 0; i < 3; i++)
        files[i] = memfd_create("llvm-spirv", MFD_CLOEXEC);
    cl_program program = NULL;
    if (files[1] < 0 || files[2] < 0 ||
        pwrite(files[0], spirv->words, spirv->size, 0) != (ssize_t)spirv->size)
        fprintf(log, "cannot make a temporary file: %s\n", strerror(errno));
    else if (translate(files, log))
        program = create_from_file(files[1], log);
    for (int i = 0; i < 3; i++)
        close(files[i]);
    return program;
}

/* 64-bit FNV-1a, by which scripts/nvidia/spirv-to-ptx names its files. */
static uint64_t hash(const struct spirv *spirv)
{
    uint64_t value = 0xcbf29ce484222325;
    for (size_t i = 0; i < spirv->size; i++)
        value = (value ^ ((const uint8_t *)spirv->words)[i]) * 0x100000001b3;
    return value;
}

static cl_program create_from_ptx(const struct spirv *spirv, FILE *log)
{
    const char *folder = getenv("ZEFILL_EMULATOR_PTX_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".ptx", folder ? folder : "", hash(spirv));
    int file = folder ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        fprintf(log,
                "no PTX for this module at %s: translate it with spirv-to-ptx, and set "
                "ZEFILL_EMULATOR_PTX_DIR to the folder\n",
                path);
        return NULL;
    }
    cl_program program = create_from_file(file, log);
    close(file);
    return program;
}

static cl_program create_from_il(const struct spirv *spirv, FILE *log)
{
    cl_int error;
    cl_program program = clCreateProgramWithIL(backend.context, spirv->words, spirv->size, &error);
    if (!program)
        fprintf(log, "the module was refused with OpenCL error %d\n", error);
    return program;
}

static void copy_build_log(cl_program program, FILE *log)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, backend.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = calloc(1, size + 1);
    if (text) {
        clGetProgramBuildInfo(program, backend.device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
        fputs(text, log);
    }
    free(text);
}

cl_program program_build(const struct spirv *spirv, FILE *log)
{
    static const struct {
        cl_program (*create)(const struct spirv *spirv, FILE *log);
        const char *options;
    } routes[] = {
        [ROUTE_IL] = {create_from_il, ""},
        [ROUTE_SPIR] = {create_from_spir, "-x spir -spir-std=1.2"},
        [ROUTE_PTX] = {create_from_ptx, ""},
    };
    cl_program program = routes[backend.route].create(spirv, log);
    if (!program)
        return NULL;
    cl_int error =
        clBuildProgram(program, 1, &backend.device, routes[backend.route].options, NULL, NULL);
    copy_build_log(program, log);
    if (!error)
        return program;
    fprintf(log, "the build failed with OpenCL error %d\n", error);
    clReleaseProgram(program);
    return NULL;
}
