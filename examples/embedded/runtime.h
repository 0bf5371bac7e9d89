/* What the runtime offers its users, who see nothing of zefill or Level Zero. A function that can
 * fail returns NULL, or else the cause. */
#ifndef EMBEDDED_RUNTIME_H
#define EMBEDDED_RUNTIME_H

#include <oneapi/dnnl/dnnl.h>

#if DNNL_VERSION_MAJOR < 3
typedef const dnnl_memory_desc_t *runtime_desc_t;
#else
typedef const_dnnl_memory_desc_t runtime_desc_t;
#endif

/* This needs no GPU. */
const char *runtime_count_padding(runtime_desc_t desc, size_t *bytes);

const char *runtime_start(void);
void runtime_stop(void);

/* Memory that both the host and the GPU can reach. */
const char *runtime_allocate(size_t bytes, void **out);
void runtime_free(void *ptr);

/* It returns when the padding is zero. */
const char *runtime_zero_pad(void *ptr, runtime_desc_t desc);

#endif
