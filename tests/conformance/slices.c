/* Slices and tails that device arrays name. No id or length may make them store anywhere else. */
#include "check.h"
#include "expected.h"
#include "groups.h"

#include <string.h>

enum { MAX_IDS = 200 };

/* Each is wrong as an id, and some are right in their low 32 bits. */
static const int64_t hostile[] = {
    -1,
    -2,
    INT64_MIN,
    INT64_MIN + 1,
    INT64_MAX,
    INT32_MIN,
    INT32_MAX,
    (1LL << 31),
    (1LL << 32),
    (1LL << 32) + 1,
    -(1LL << 32),
    1 - (1LL << 32),
    (1LL << 61) + 1,
    (1LL << 62),
};

/* One call. An array of s32 holds the low halves of the numbers here. */
typedef struct {
    zefill_layout_t layout;
    zefill_slices_t slices;
    zefill_tails_t tails;
    bool has_tails, lacks_ids;
    int64_t ids[MAX_IDS], lengths[MAX_IDS];
    uint64_t value;
} case_t;

typedef struct {
    buffer_t tensor, ids, lengths;
} memory_t;

static buffer_t array_new(zefill_dtype_t type, size_t count)
{
    size_t element_bytes = (size_t)reference_bits(type) / 8;
    buffer_t array = buffer_new(count * element_bytes, element_bytes, POISON_FF);
    /* The guards hold the valid number 0, so that a read beyond the array shows in the tensor. */
    memset(array.expected - array.lead, 0, array.lead + array.bytes + GUARD_BYTES);
    return array;
}

static memory_t memory_new(const case_t *c, size_t misalignment, uint64_t poison)
{
    return (memory_t){buffer_for(&c->layout, misalignment, poison),
                      array_new(c->slices.id_type, c->slices.count),
                      array_new(c->tails.length_type, c->slices.count)};
}

static void memory_free(memory_t *memory)
{
    buffer_free(&memory->tensor);
    buffer_free(&memory->ids);
    buffer_free(&memory->lengths);
}

static const char *name_of(const case_t *c)
{
    return c->has_tails ? "fill_tails" : "fill_slices";
}

static arguments_t arguments_of(const case_t *c, const zefill_init_t *tensor, const void *ids,
                                const void *lengths)
{
    arguments_t arguments = {.zefill = gpu.zefill,
                             .tensors = tensor,
                             .count = 1,
                             .value = &c->value,
                             .slices = c->slices,
                             .tails = c->tails};
    arguments.slices.ids = c->lacks_ids ? NULL : ids;
    arguments.tails.lengths = lengths;
    return arguments;
}

/* Returns the closed list, and counts its commands in `calls`. */
static ze_command_list_handle_t record(const case_t *c, const memory_t *memory)
{
    zefill_init_t tensor = {memory->tensor.ptr, &c->layout};
    arguments_t arguments = arguments_of(c, &tensor, memory->ids.ptr, memory->lengths.ptr);
    arguments.list = list_new();
    calls = (calls_t){0};
    if (operation_named(name_of(c))->append(&arguments) != ZE_RESULT_SUCCESS)
        fail_msg("%s of %s: %s", name_of(c), layout_text(&c->layout), zefill_last_error());
    ASSERT_OK(zeCommandListClose(arguments.list));
    return arguments.list;
}

/* The arrays are written only now, after the list was recorded. */
static void replay(const case_t *c, const memory_t *memory, ze_command_list_handle_t list)
{
    for (int64_t k = 0; k < (int64_t)c->slices.count; k++) {
        element_write(memory->ids.expected, reference_bits(c->slices.id_type), k,
                      (uint64_t)c->ids[k]);
        element_write(memory->lengths.expected, reference_bits(c->tails.length_type), k,
                      (uint64_t)c->lengths[k]);
    }
    buffer_upload(&memory->ids);
    buffer_upload(&memory->lengths);
    list_execute(list);

    zefill_init_t tensor = {memory->tensor.expected, &c->layout};
    arguments_t arguments =
        arguments_of(c, &tensor, memory->ids.expected, memory->lengths.expected);
    expect_operation(name_of(c), &arguments);
    ASSERT_BUFFER(&memory->tensor, "%s of %s, with %zu ids of dimension %d and tails in %d",
                  name_of(c), layout_text(&c->layout), c->slices.count, c->slices.dim,
                  c->tails.dim);
    ASSERT_BUFFER(&memory->ids, "the ids changed");
    ASSERT_BUFFER(&memory->lengths, "the lengths changed");
}

/* Returns the number of launches. */
static int check_case(const case_t *c, size_t misalignment, uint64_t poison)
{
    memory_t memory = memory_new(c, misalignment, poison);
    ze_command_list_handle_t list = record(c, &memory);
    int launches = calls.launches;
    replay(c, &memory, list);
    ASSERT_OK(zeCommandListDestroy(list));
    memory_free(&memory);
    return launches;
}

/* A `tail_dim` of -1 asks for whole slices. */
static case_t case_of(zefill_layout_t layout, int dim, int tail_dim, size_t count,
                      zefill_dtype_t type)
{
    return (case_t){.layout = layout,
                    .slices = {.dim = dim, .id_type = type, .count = count},
                    .tails = {.dim = tail_dim, .length_type = type},
                    .has_tails = tail_dim >= 0,
                    .value = 0x3c5a69783c5a6976};
}

static int64_t any_number(prng_t *prng, int64_t extent)
{
    return prng_one_in(prng, 6) ? PRNG_PICK(prng, hostile) : prng_range(prng, -1, extent + 1);
}

static void draw_arrays(prng_t *prng, case_t *c)
{
    for (size_t k = 0; k < c->slices.count; k++) {
        c->ids[k] = any_number(prng, c->layout.dims[c->slices.dim]);
        c->lengths[k] = any_number(prng, c->layout.dims[c->has_tails ? c->tails.dim : 0]);
    }
}

static void seeded_layouts(void **state)
{
    static const zefill_dtype_t types[] = {ZEFILL_S32, ZEFILL_S64};
    prng_t prng = {140 + extra_seed};
    for (int i = 0; i < 400; i++) {
        zefill_layout_t layout = any_layout(&prng, 2048);
        layout.dtype = i % 3 ? layout.dtype : ZEFILL_U4;
        int dim = (int)prng_range(&prng, 0, layout.ndims - 1);
        int tail_dim = (int)prng_range(&prng, 0, layout.ndims - 1);
        size_t count = (size_t)prng_range(&prng, 1, 6);
        case_t c =
            case_of(layout, dim, tail_dim == dim ? -1 : tail_dim, count, PRNG_PICK(&prng, types));
        c.tails.length_type = PRNG_PICK(&prng, types);
        c.lacks_ids = c.has_tails && prng_one_in(&prng, 4);
        c.value = prng_next(&prng);
        draw_arrays(&prng, &c);
        size_t misalignment = any_misalignment(&prng, layout.dtype);
        check_case(&c, misalignment, prng_next(&prng));
    }
}

/* Runs both forms on each pair of dimensions, with seeded arrays of `count` numbers. */
static void check_each_dimension(prng_t *prng, zefill_layout_t layout, size_t count)
{
    for (int dim = 0; dim < layout.ndims; dim++) {
        for (int tail_dim = -1; tail_dim < layout.ndims; tail_dim++) {
            case_t c = case_of(layout, dim, tail_dim, count, dim % 2 ? ZEFILL_S32 : ZEFILL_S64);
            if (tail_dim == dim)
                continue;
            draw_arrays(prng, &c);
            check_case(&c, 0, prng_next(prng));
        }
    }
}

static void blocked_dimensions(void **state)
{
    prng_t prng = {141 + extra_seed};
    check_each_dimension(&prng, TAGGED(ZEFILL_F16, "nChw16c", 3, 35, 3, 4), 5);
    check_each_dimension(&prng, TAGGED(ZEFILL_S8, "ABc4a8b8a4b", 37, 41, 2), 9);
    check_each_dimension(&prng, TAGGED(ZEFILL_F64, "BA3a5b", 10, 11), 4);
}

/* Neighbouring slices, which different work items set, meet inside a byte. With many ids nearly
 * every slice is named, some of them twice and with different lengths. */
static void nibbles_of_different_slices_share_bytes(void **state)
{
    prng_t prng = {142 + extra_seed};
    for (size_t count = 5; count <= MAX_IDS; count *= 40) {
        check_each_dimension(&prng, TAGGED(ZEFILL_U4, "ab", 65, 7), count);
        check_each_dimension(&prng, TAGGED(ZEFILL_S4, "ab", 33, 1), count);
        check_each_dimension(&prng, TAGGED(ZEFILL_U4, "AB16b2a", 21, 19), count);
        check_each_dimension(&prng, TAGGED(ZEFILL_F4_E2M1, "cab", 5, 3, 9), count);
    }
}

/* A tail starts at every place of a vector, in runs that are short, long or repeated. */
static void tails_along_the_innermost_dimension(void **state)
{
    static const int64_t lengths[] = {1, 5, 37, 300, 4096, 4099, 20480};
    prng_t prng = {144 + extra_seed};
    for (size_t size = 0; size < COUNT_OF(dtype_of_each_size); size++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            int64_t count = lengths[i] > 300 ? 6 : 40,
                    heads = lengths[i] > 300 ? 1 + (int64_t)i % 2 : 40 * ((int64_t)i % 2) + 1;
            zefill_layout_t layout =
                TAGGED(dtype_of_each_size[size], "abc", count, heads, lengths[i]);
            case_t c = case_of(layout, 0, 2, (size_t)count, ZEFILL_S32);
            for (int64_t k = 0; k < count; k++) {
                c.ids[k] = k % 7 ? k : count - 1;
                c.lengths[k] = k < 33 && lengths[i] <= 300 ? k : prng_range(&prng, 0, lengths[i]);
            }
            size_t misalignment = any_misalignment(&prng, layout.dtype);
            check_case(&c, misalignment, prng_next(&prng));
        }
    }
}

/* These fill a small device, so that an item takes several runs, or several turns along one. Some
 * slices lie side by side in a cache line, and some tails pass many blocks. */
static void items_make_many_stores(void **state)
{
    prng_t prng = {146 + extra_seed};
    for (size_t size = 0; size < COUNT_OF(dtype_of_each_size); size++) {
        zefill_dtype_t dtype = dtype_of_each_size[size];
        check_each_dimension(&prng, TAGGED(dtype, "abc", 70, 150, 3), 67);
        check_each_dimension(&prng, TAGGED(dtype, "abc", 37, 3, 301), MAX_IDS);
        check_each_dimension(&prng, TAGGED(dtype, "AB4b8a", 139, 90), 67);
    }
    for (int i = 0; i < 12; i++)
        check_each_dimension(&prng, any_layout(&prng, 1 << 14), 33);
}

/* Each layer has an allocation of its own. Returns the number of launches. */
static int check_layers(prng_t *prng, const zefill_layout_t *layouts, size_t kinds, size_t count)
{
    enum { MAX_LAYERS = 80, IDS = 5 };
    buffer_t layers[MAX_LAYERS], ids = array_new(ZEFILL_S64, IDS);
    zefill_init_t on_device[MAX_LAYERS], on_host[MAX_LAYERS];
    for (size_t i = 0; i < count; i++) {
        layers[i] = buffer_for(&layouts[i % kinds], 0, prng_next(prng));
        on_device[i] = (zefill_init_t){layers[i].ptr, &layouts[i % kinds]};
        on_host[i] = (zefill_init_t){layers[i].expected, &layouts[i % kinds]};
    }
    uint64_t value = layouts[0].dtype == layouts[kinds - 1].dtype ? prng_next(prng) : 0;
    int dim = kinds > 1 ? 0 : (int)prng_range(prng, 0, layouts->ndims - 1);
    arguments_t arguments = {gpu.zefill, list_new(), on_device,
                             count,      &value,     .slices = {dim, ZEFILL_S64, ids.ptr, IDS}};
    calls = (calls_t){0};
    ASSERT_OK(operation_named("fill_slices_batch")->append(&arguments));
    int launches = calls.launches;
    ASSERT_OK(zeCommandListClose(arguments.list));
    arguments.tensors = on_host;
    arguments.slices.ids = ids.expected;
    for (int replays = 0; replays < 2; replays++) {
        for (int k = 0; k < IDS; k++)
            element_write(ids.expected, 64, k, (uint64_t)any_number(prng, layouts->dims[dim]));
        buffer_upload(&ids);
        list_execute(arguments.list);
        expect_operation("fill_slices_batch", &arguments);
        for (size_t i = 0; i < count; i++)
            ASSERT_BUFFER(&layers[i], "layer %zu, %s", i, layout_text(on_host[i].layout));
    }
    ASSERT_OK(zeCommandListDestroy(arguments.list));
    for (size_t i = 0; i < count; i++)
        buffer_free(&layers[i]);
    buffer_free(&ids);
    return launches;
}

static void layers_share_launches(void **state)
{
    prng_t prng = {145 + extra_seed};
    const zefill_layout_t caches[] = {TAGGED(ZEFILL_F16, "abc", 9, 2, 40),
                                      TAGGED(ZEFILL_U8, "bac", 7, 2, 33)};
    assert_int_equal(check_layers(&prng, caches, 1, 80), 2);
    assert_int_equal(check_layers(&prng, caches, 2, 80), 2);
    /* Ragged runs, alone and along an axis, in which each length takes another kind of store. */
    for (int64_t length = 3; length < 3000; length = 3 * length + 2) {
        const zefill_layout_t ragged[] = {TAGGED(ZEFILL_U8, "ab", 5, length),
                                          TAGGED(ZEFILL_U8, "bac", 3, 260, length % 400),
                                          TAGGED(ZEFILL_F16, "ab", 5, length)};
        check_layers(&prng, ragged, 3, 6);
    }
    for (int i = 0; i < 60; i++) {
        zefill_layout_t layout = any_layout(&prng, 1024);
        layout.dtype = i % 3 ? layout.dtype : ZEFILL_U4;
        check_layers(&prng, &layout, 1, 3);
    }
    /* So many lone nibbles that each item of a small GPU takes several. */
    const zefill_layout_t columns[] = {TAGGED(ZEFILL_U4, "ba", 5, 4000),
                                       TAGGED(ZEFILL_U4, "ba", 7, 3000)};
    check_layers(&prng, columns, 2, 4);
}

static void a_bad_layer_is_named(void **state)
{
    const zefill_layout_t cache = TAGGED(ZEFILL_F16, "ab", 4, 4), flat = TAGGED(ZEFILL_F16, "a", 4),
                          bytes = TAGGED(ZEFILL_U8, "ab", 4, 4),
                          vast = TAGGED(ZEFILL_F16, "ab", 1LL << 40, 4);
    const struct {
        const zefill_layout_t *layout;
        const char *words;
    } cases[] = {{&flat, "slices.dim is 1"}, {&bytes, "its type is u8"}, {&vast, "allocation"}};
    uint8_t *ptr = gpu_alloc(256);
    const zefill_slices_t slices = {1, ZEFILL_S32, ptr + 128, 2};
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const zefill_tensor_t tensors[] = {{ptr, &cache}, {ptr + 64, cases[i].layout}};
        assert_int_not_equal(zefill_fill_slices_batch(gpu.zefill, list, tensors, 2, &slices,
                                                      &(uint16_t){1}, NO_EVENTS),
                             ZE_RESULT_SUCCESS);
        if (!strstr(zefill_last_error(), "tensors[1]") ||
            !strstr(zefill_last_error(), cases[i].words))
            fail_msg("expected \"%s\", got \"%s\"", cases[i].words, zefill_last_error());
    }
    assert_int_equal(calls.launches + calls.barriers, 0);
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(ptr);
}

static void hostile_ids_set_nothing(void **state)
{
    for (int tail_dim = -1; tail_dim <= 1; tail_dim += 2) {
        case_t c = case_of(TAGGED(ZEFILL_F32, "aB8b", 3, 20), 0, tail_dim, COUNT_OF(hostile) + 1,
                           ZEFILL_S64);
        memcpy(c.ids, hostile, sizeof hostile);
        c.ids[COUNT_OF(hostile)] = c.layout.dims[0];
        memory_t memory = memory_new(&c, 0, POISON_FF);
        ze_command_list_handle_t list = record(&c, &memory);
        replay(&c, &memory, list);
        for (size_t i = 0; i < memory.tensor.bytes; i++)
            assert_int_equal(memory.tensor.actual[i], 0xff);
        ASSERT_OK(zeCommandListDestroy(list));
        memory_free(&memory);
    }
}

/* Slice k has the k-th hostile length: a negative one sets all of it, and a large one nothing. */
static void hostile_lengths_stay_within_their_slice(void **state)
{
    const zefill_dtype_t types[] = {ZEFILL_S32, ZEFILL_S64};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (size_t size = 0; size < COUNT_OF(dtype_of_each_size); size++) {
            zefill_layout_t layout =
                TAGGED(dtype_of_each_size[size], "aBc4b", COUNT_OF(hostile), 7, 3);
            case_t c = case_of(layout, 0, 1, COUNT_OF(hostile), types[t]);
            c.lacks_ids = true;
            memcpy(c.lengths, hostile, sizeof hostile);
            check_case(&c, 8, POISON_FF);
        }
    }
}

static void a_repeated_id_takes_its_shortest_length(void **state)
{
    case_t c = case_of(TAGGED(ZEFILL_BF16, "abc", 4, 50, 8), 0, 1, MAX_IDS, ZEFILL_S32);
    for (int k = 0; k < MAX_IDS; k++) {
        c.ids[k] = 2;
        c.lengths[k] = 10 + (k * 7 + 3) % 45;
    }
    check_case(&c, 2, 1);
    c.has_tails = false;
    check_case(&c, 2, 2);
}

static void each_replay_sees_new_ids_and_lengths(void **state)
{
    prng_t prng = {143 + extra_seed};
    for (int tail_dim = -1; tail_dim <= 2; tail_dim += 3) {
        case_t c = case_of(TAGGED(ZEFILL_F16, "abcd", 2, 40, 9, 8), 1, tail_dim, 4, ZEFILL_S32);
        memory_t memory = memory_new(&c, 0, 3);
        ze_command_list_handle_t list = record(&c, &memory);
        for (int i = 0; i < 5; i++) {
            draw_arrays(&prng, &c);
            replay(&c, &memory, list);
        }
        ASSERT_OK(zeCommandListDestroy(list));
        memory_free(&memory);
    }
}

/* 128 blocks of a cache of 32 layers, and the tails of 64 sequences. The heads are small here. */
static void a_servers_step_takes_one_launch_for_each_allocation(void **state)
{
    case_t blocks = case_of(TAGGED(ZEFILL_F16, "abcd", 32, 2, 300, 16), 2, -1, 128, ZEFILL_S32);
    case_t tails = case_of(TAGGED(ZEFILL_F32, "ab", 64, 500), 0, 1, 64, ZEFILL_S64);
    blocks.value = 0;
    tails.value = 0xff800000; /* minus infinity */
    tails.lacks_ids = true;
    for (int k = 0; k < 128; k++) {
        blocks.ids[k] = k * 37 % 300;
        tails.lengths[k] = k * 37 % 500;
    }
    assert_int_equal(check_case(&blocks, 0, POISON_FF), 1);
    assert_int_equal(check_case(&tails, 0, POISON_FF), 1);

    memory_t memory = memory_new(&blocks, 0, POISON_FF);
    buffer_free(&memory.ids);
    gpu.memory = ZE_MEMORY_TYPE_HOST;
    memory.ids = array_new(ZEFILL_S32, 128);
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    ze_command_list_handle_t list = record(&blocks, &memory);
    assert_int_equal(calls.launches, 1);
    replay(&blocks, &memory, list);
    ASSERT_OK(zeCommandListDestroy(list));
    memory_free(&memory);
}

static void bad_descriptors_are_named(void **state)
{
    case_t c = case_of(TAGGED(ZEFILL_F32, "ab", 4, 4), 0, 1, 2, ZEFILL_S64);
    memory_t memory = memory_new(&c, 0, POISON_FF);
    const uint8_t *ids = memory.ids.ptr, *lengths = memory.lengths.ptr;
    const zefill_slices_t slices = {.id_type = ZEFILL_S64, .ids = ids, .count = 2};
    const zefill_tails_t tails = {.dim = 1, .length_type = ZEFILL_S64, .lengths = lengths};
    const struct {
        zefill_slices_t slices;
        zefill_tails_t tails;
        const char *word;
    } cases[] = {
        {{-1, ZEFILL_S64, ids, 2}, tails, "slices.dim is -1"},
        {{2, ZEFILL_S64, ids, 2}, tails, "slices.dim is 2"},
        {{0, ZEFILL_F32, ids, 2}, tails, "slices.id_type"},
        {{0, ZEFILL_S64, ids + 4, 2}, tails, "slices.ids"},
        {{0, ZEFILL_S64, ids, (size_t)1 << 32}, tails, "slices.ids"},
        {{0, ZEFILL_S64, ids, SIZE_MAX / 8 + 2}, tails, "count is"},
        {{0, ZEFILL_S64, ids, 2, .reserved[3] = 1}, tails, "slices.reserved"},
        {slices, {1, ZEFILL_S64, lengths, .reserved[3] = 1}, "tails.reserved"},
        {slices, {0, ZEFILL_S64, lengths}, "tails.dim"},
        {slices, {2, ZEFILL_S64, lengths}, "tails.dim is 2"},
        {slices, {1, ZEFILL_U8, lengths}, "tails.length_type"},
        {slices, {1, ZEFILL_S64, NULL}, "tails.lengths"},
    };
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(zefill_layout_check(NULL, 0), ZE_RESULT_SUCCESS); /* a new message */
        if (zefill_fill_tails(gpu.zefill, list, memory.tensor.ptr, &c.layout, &cases[i].slices,
                              &cases[i].tails, &c.value, NO_EVENTS) == ZE_RESULT_SUCCESS ||
            !strstr(zefill_last_error(), cases[i].word))
            fail_msg("expected \"%s\", got \"%s\"", cases[i].word, zefill_last_error());
    }
    zefill_slices_t without_ids = {.id_type = ZEFILL_S64, .count = 2};
    assert_int_equal(zefill_fill_slices(gpu.zefill, list, memory.tensor.ptr, &c.layout,
                                        &without_ids, &c.value, NO_EVENTS),
                     ZE_RESULT_ERROR_INVALID_NULL_POINTER);
    assert_int_equal(calls.launches + calls.barriers, 0);
    ASSERT_OK(zeCommandListDestroy(list));
    memory_free(&memory);
}

static void slices_of_many_rows(void **state)
{
    for (int form = 0; form < ROW_FORMS; form++) {
        case_t c = case_of(many_rows(form), 0, -1, 1, ZEFILL_S32);
        c.ids[0] = form % 2;
        check_case(&c, 0, (uint64_t)form + 1);
    }
}

int slices_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_layouts),
        cmocka_unit_test(blocked_dimensions),
        cmocka_unit_test(slices_of_many_rows),
        cmocka_unit_test(nibbles_of_different_slices_share_bytes),
        cmocka_unit_test(tails_along_the_innermost_dimension),
        cmocka_unit_test(items_make_many_stores),
        cmocka_unit_test(layers_share_launches),
        cmocka_unit_test(a_bad_layer_is_named),
        cmocka_unit_test(hostile_ids_set_nothing),
        cmocka_unit_test(hostile_lengths_stay_within_their_slice),
        cmocka_unit_test(a_repeated_id_takes_its_shortest_length),
        cmocka_unit_test(each_replay_sees_new_ids_and_lengths),
        cmocka_unit_test(a_servers_step_takes_one_launch_for_each_allocation),
        cmocka_unit_test(bad_descriptors_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
