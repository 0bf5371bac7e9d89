/* fill_chunks with sub-group block writes. A device without them could not build the module. */
#define BLOCK_WRITES
#include "flat.cl.h"

__attribute__((intel_reqd_sub_group_size(16))) __kernel void
fill_chunks_block(__global uchar *ptr, struct fill_chunks_args args)
{
    fill_flat(ptr, args.bytes, item_index(), item_count(), chunk_of(&args));
}
