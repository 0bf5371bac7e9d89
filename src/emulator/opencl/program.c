#include "program.h"
#include "opencl.h"
#include "platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static cl_program create_from_file(FILE *file, struct text *log)
{
    struct text binary = {0};
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    cl_program program = NULL;
    if (text_add_file(&binary, file))
        program = clCreateProgramWithBinary(opencl.context, 1, &opencl.device, &binary.size,
                                            (const unsigned char **)&binary.bytes, NULL, &error);
    if (!program)
        text_add_line(log, "the translated module was refused with OpenCL error %d", error);
    free(binary.bytes);
    return program;
}

/* Runs llvm-spirv with `files` as its stdin, stdout and stderr. */
static bool translate(FILE *const files[3], struct text *log)
{
    char *tool = getenv("ZEFILL_EMULATOR_LLVM_SPIRV");
    char *arguments[] = {tool ? tool : "llvm-spirv-15", "-r", "/dev/stdin", "-o", "-", NULL};
    int error = platform_run(arguments, files);
    if (error > 0) {
        text_add_line(log, "cannot run %s, which this OpenCL device needs: %s", arguments[0],
                      strerror(error));
    } else if (error) {
        text_add_line(log, "%s failed:", arguments[0]);
        text_add_file(log, files[2]);
    }
    return !error;
}

static cl_program create_from_spir(const struct spirv *spirv, struct text *log)
{
    FILE *files[3] = {tmpfile(), tmpfile(), tmpfile()};
    cl_program program = NULL;
    if (!files[0] || !files[1] || !files[2] || !fwrite(spirv->words, spirv->size, 1, files[0]) ||
        fseek(files[0], 0, SEEK_SET) != 0)
        text_add_line(log, "cannot make a temporary file: %s", strerror(errno));
    else if (translate(files, log))
        program = create_from_file(files[1], log);
    for (int i = 0; i < 3; i++) {
        if (files[i])
            fclose(files[i]);
    }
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

static cl_program create_from_ptx(const struct spirv *spirv, struct text *log)
{
    const char *folder = getenv("ZEFILL_EMULATOR_PTX_DIR");
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".ptx", folder ? folder : "", hash(spirv));
    FILE *file = folder ? fopen(path, "rb") : NULL;
    if (!file) {
        text_add_line(log,
                      "no PTX for this module at %s: translate it with spirv-to-ptx, and set "
                      "ZEFILL_EMULATOR_PTX_DIR to the folder",
                      path);
        return NULL;
    }
    cl_program program = create_from_file(file, log);
    fclose(file);
    return program;
}

static cl_program create_from_il(const struct spirv *spirv, struct text *log)
{
    cl_int error;
    cl_program program = clCreateProgramWithIL(opencl.context, spirv->words, spirv->size, &error);
    if (!program)
        text_add_line(log, "the module was refused with OpenCL error %d", error);
    return program;
}

static void copy_build_log(cl_program program, struct text *log)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, opencl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = calloc(1, size + 1);
    if (text) {
        clGetProgramBuildInfo(program, opencl.device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
        text_add(log, text, strlen(text));
    }
    free(text);
}

/* Copies the log. After an error it releases the program, which may be NULL, and returns NULL. */
static cl_program checked(cl_program program, cl_int error, struct text *log)
{
    if (program)
        copy_build_log(program, log);
    if (!error)
        return program;
    text_add_line(log, "the build failed with OpenCL error %d", error);
    if (program)
        clReleaseProgram(program);
    return NULL;
}

static cl_program compile_part(const struct spirv *spirv, struct text *log)
{
    cl_program program = create_from_il(spirv, log);
    if (!program)
        return NULL;
    return checked(
        program, clCompileProgram(program, 1, &opencl.device, "", 0, NULL, NULL, NULL, NULL), log);
}

static cl_program link_parts(const struct spirv *parts, uint32_t count, struct text *log)
{
    cl_program *objects = calloc(count, sizeof(cl_program)), program = NULL;
    uint32_t compiled = 0;
    while (objects && compiled < count && (objects[compiled] = compile_part(&parts[compiled], log)))
        compiled++;
    if (compiled == count) {
        cl_int error;
        program = clLinkProgram(opencl.context, 1, &opencl.device, "", count, objects, NULL, NULL,
                                &error);
        program = checked(program, error, log);
    }
    while (compiled)
        clReleaseProgram(objects[--compiled]);
    free(objects);
    return program;
}

cl_program program_build(const struct spirv *parts, uint32_t count, struct text *log)
{
    static const struct {
        cl_program (*create)(const struct spirv *spirv, struct text *log);
        const char *options;
    } routes[] = {
        [ROUTE_IL] = {create_from_il, ""},
        [ROUTE_SPIR] = {create_from_spir, "-x spir -spir-std=1.2"},
        [ROUTE_PTX] = {create_from_ptx, ""},
    };
    if (count > 1)
        return link_parts(parts, count, log);
    cl_program program = routes[opencl.route].create(parts, log);
    if (!program)
        return NULL;
    cl_int error =
        clBuildProgram(program, 1, &opencl.device, routes[opencl.route].options, NULL, NULL);
    return checked(program, error, log);
}
