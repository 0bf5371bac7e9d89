/* The tensors of real models, and how their authors initialise them. */
#ifndef ZEFILL_CLI_NETWORKS_H
#define ZEFILL_CLI_NETWORKS_H

#include <zefill/zefill.h>

enum { GPT2_TENSORS = 148, RESNET50_TENSORS = 320 };

/* The entries point into the struct, so it cannot be copied. Their `ptr` is left NULL. */
typedef struct {
    int64_t shrink;
    size_t count;
    zefill_init_t entries[RESNET50_TENSORS];
    zefill_layout_t layouts[RESNET50_TENSORS];
    zefill_random_t randoms[RESNET50_TENSORS];
} network_t;

/* Each tensor's first dimension is divided by `shrink`, rounding up. The weights are f32. */
void network_gpt2(network_t *network, unsigned shrink);
void network_resnet50(network_t *network, unsigned shrink);

/* 96 matrices of DeepSeek-V3's experts in u4, each with transposed scales and zero points. */
void network_int4_experts(network_t *network, unsigned shrink);

#endif
