/* A user of the runtime. It starts on any machine, and zero-pads an image where there is a GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

enum { CHANNELS = 3, BLOCK = 16, SIDE = 32, POISON = 0xff };

static void must(const char *failure)
{
    if (failure) {
        fprintf(stderr, "%s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static runtime_desc_t describe_image(void)
{
    static dnnl_memory_desc_t desc;
    const dnnl_dims_t dims = {1, CHANNELS, SIDE, SIDE};
#if DNNL_VERSION_MAJOR < 3
    return dnnl_memory_desc_init_by_tag(&desc, 4, dims, dnnl_u8, dnnl_nChw16c) ? NULL : &desc;
#else
    return dnnl_memory_desc_create_with_tag(&desc, 4, dims, dnnl_u8, dnnl_nChw16c) ? NULL : desc;
#endif
}

int main(void)
{
    runtime_desc_t image = describe_image();
    size_t padding_bytes, bytes = dnnl_memory_desc_get_size(image), wrong = 0;
    must(runtime_count_padding(image, &padding_bytes));
    printf("%zu of the image's %zu bytes are padding\n", padding_bytes, bytes);

    const char *absence = runtime_start();
    if (absence) {
        printf("no GPU: %s\n", absence);
        return EXIT_SUCCESS;
    }
    unsigned char *memory;
    must(runtime_allocate(bytes, (void **)&memory));
    memset(memory, POISON, bytes);
    must(runtime_zero_pad(memory, image));
    for (size_t i = 0; i < bytes; i++)
        wrong += memory[i] != (i % BLOCK < CHANNELS ? POISON : 0);
    printf("zero-padded on the GPU, with %zu wrong bytes\n", wrong);
    runtime_free(memory);
    runtime_stop();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
