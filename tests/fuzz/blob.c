/* The reader of the start-up cache. The first byte says how the rest becomes a blob. */
#include <stdlib.h>

#include "blob.h"
#include "fuzz.h"

enum { OVER_A_REAL_BLOB = 1, KEEP_ITS_SIZE = 2, KEEP_ITS_IDENTITY = 4, SEAL = 8 };

static rig_t rig;
static uint8_t real[BLOB_CAPACITY];
static size_t real_bytes;

static void export_real_blob(void)
{
    rig_init(&rig);
    REQUIRE(rig_open(&rig, &(zefill_options_t){.preload = ZEFILL_OP_ALL}) == ZE_RESULT_SUCCESS);
    real_bytes = rig_export(&rig, real);
    rig_close(&rig);
}

static void open_with(const uint8_t *blob, size_t bytes)
{
    long made = stub.modules_made;
    zefill_options_t options = {.cache = blob, .cache_bytes = bytes, .driver = &rig.driver};
    REQUIRE(rig_open(&rig, &options) == ZE_RESULT_SUCCESS);
    if (rig_info(&rig).cache_used) {
        /* The driver was given every byte of code, once, and the blob held nothing else. */
        size_t exported = 0;
        REQUIRE(zefill_export_cache(rig.zefill, &rig.driver, NULL, &exported) == ZE_RESULT_SUCCESS);
        REQUIRE(exported == bytes);
        size_t identity = offsetof(struct blob_header, identity);
        REQUIRE(!memcmp(blob + identity, real + identity, sizeof(struct blob_identity)));
    } else {
        REQUIRE(stub.modules_made == made && rig_info(&rig).cache_reason[0]);
    }
    rig_close(&rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!real_bytes)
        export_real_blob();
    input_t input = {data, size};
    uint8_t how = take_byte(&input);
    size_t bytes = how & KEEP_ITS_SIZE ? real_bytes : input.left;
    uint8_t *blob = malloc(bytes ? bytes : 1);
    REQUIRE(blob);
    for (size_t i = 0; i < bytes; i++)
        blob[i] = take_byte(&input) ^ (how & OVER_A_REAL_BLOB && i < real_bytes ? real[i] : 0);

    struct blob_header header;
    if (how & KEEP_ITS_IDENTITY && bytes >= sizeof header) {
        memcpy(&header, real, sizeof header);
        header.module_count = blob[0];
        memcpy(blob, &header, sizeof header);
    }
    if (how & SEAL && bytes >= sizeof(uint64_t))
        seal_blob(blob, bytes);
    open_with(blob, bytes);
    free(blob);
    REQUIRE(stub_alive() == 0);
    return 0;
}
