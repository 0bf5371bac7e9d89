/* Layouts from tags. The conformance suite compares every tag with oneDNN itself. */
#include <string.h>

#include "reference.h"
#include "unit.h"

/* The tensor has as many dimensions as `canonical` names. */
static void expect_same(const char *tag, const char *canonical)
{
    const int64_t *dims = DIMS(3, 50, 21, 7, 5, 2, 3, 2, 2, 3, 2, 2);
    zefill_layout_t a, b = tagged(ZEFILL_F16, canonical, dims);
    assert_ok(zefill_layout_from_tag(&a, ZEFILL_F16, b.ndims, dims, tag));
    assert_int_equal(a.inner_nblks, b.inner_nblks);
    assert_memory_equal(a.padded_dims, b.padded_dims, sizeof a.padded_dims);
    assert_memory_equal(a.strides, b.strides, sizeof a.strides);
    assert_memory_equal(a.inner_blks, b.inner_blks, sizeof a.inner_blks);
    assert_memory_equal(a.inner_idxs, b.inner_idxs, sizeof a.inner_idxs);
}

#define assert_dims(array, ...) assert_memory_equal(array, DIMS(__VA_ARGS__), sizeof(array))

TEST(a_tag_gives_a_dense_layout)
{
    zefill_layout_t layout = tagged(ZEFILL_S8, "ABcd4a8b8a4b", DIMS(33, 65, 3, 5));
    assert_int_equal(layout.dtype, ZEFILL_S8);
    assert_int_equal(layout.ndims, 4);
    assert_int_equal(layout.offset0, 0);
    assert_int_equal(layout.inner_nblks, 4);
    assert_dims(layout.dims, 33, 65, 3, 5);
    assert_dims(layout.padded_dims, 64, 96, 3, 5);
    assert_dims(layout.strides, 46080, 15360, 5120, 1024);
    assert_dims(layout.inner_blks, 4, 8, 8, 4);
    assert_memory_equal(layout.inner_idxs, ((int[]){0, 1, 0, 1}), 4 * sizeof(int));
    assert_int_equal(zefill_layout_bytes(&layout), 64 * 96 * 15);

    layout = tagged(ZEFILL_F32, "nhwc", DIMS(2, 3, 5, 7));
    assert_dims(layout.strides, 105, 1, 21, 3);
    layout = tagged(ZEFILL_U4, "lkjihgfedcba", DIMS(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2));
    assert_dims(layout.strides, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048);
    layout = tagged(ZEFILL_U8, "aB16b", DIMS(3, 1LL << 40));
    assert_int_equal(zefill_layout_bytes(&layout), 3ULL << 40);
    layout = tagged(ZEFILL_U8, "nChw16c", DIMS(0, 3, 5, 7));
    assert_int_equal(zefill_layout_bytes(&layout), 0);
}

TEST(aliases_mean_what_they_mean_in_onednn)
{
    static const char *const pairs[][2] = {
        {"x", "a"},
        {"cn", "ba"},
        {"nwc", "acb"},
        {"nChw16c", "aBcd16b"},
        {"ndhwc", "acdeb"},
        {"io", "ba"},
        {"wio", "cba"},
        {"OIhw8i16o2i", "ABcd8b16a2b"},
        {"dhwio", "cdeba"},
        {"Goiw8g", "Abcd8a"},
        {"gOIhw16i16o", "aBCde16c16b"},
        {"dhwigo", "defcab"},
        {"nt", "ba"},
        {"ntc", "bac"},
        {"ldnc", "abcd"},
        {"ldgoi", "abdec"},
        {"ldoi", "abdc"},
        {"ldgo", "abcd"},
        /* These six do not mean what they spell. */
        {"OhwI24o", "Acdb24a"},
        {"OhwI32o", "Acdb32a"},
        {"gOhwI24o", "aBdec24b"},
        {"gOhwI32o", "aBdec32b"},
        {"gIOhw2i8o16i2o", "aBCde2c8b16c2b"},
        {"gIOdhw2i8o16i2o", "aBCdef2c8b16c2b"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_same(pairs[i][0], pairs[i][1]);
}

TEST(an_x_stands_for_the_dimensions_that_are_not_named)
{
    static const char *const pairs[][2] = {
        {"abx", "a"},
        {"abx", "ab"},
        {"abx", "abcd"},
        {"abx", "abcdefghijkl"},
        {"axb", "a"},
        {"axb", "acdeb"},
        {"xba", "cdba"},
        {"xcab", "cab"},
        {"xcab", "decab"},
        {"ax", "abc"},
        {"aBx16b", "aB16b"},
        {"aBx16b", "aBcde16b"},
        {"aBCx4b4c", "aBCde4b4c"},
        {"Axb16a", "Acdb16a"},
        {"nxc", "acdb"},
        {"nCx8c", "aBcde8b"},
        {"ncx", "ab"},
        {"xio", "cba"},
        {"gOIx4i4o", "aBCde4c4b"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_same(pairs[i][0], pairs[i][1]);
}

TEST(openvinos_names_follow_its_grammar)
{
    static const char *const pairs[][2] = {
        {"bfyx", "abcd"},
        {"byxf", "acdb"},
        {"yxfb", "cdba"},
        {"fyxb", "bcda"},
        {"bxfy", "adbc"},
        {"bzyxf", "acdeb"},
        {"bfvuwzyx", "abcdefgh"},
        {"yxio", "cdba"},
        {"gyxio", "adecb"},
        {"b_fs_yx_fsv16", "aBcd16b"},
        {"B_FS_ZYX_FSV32", "aBcde32b"},
        {"fs_b_yx_fsv32", "Bacd32b"},
        {"bs_f_bsv16", "Ab16a"},
        {"bs_fs_fsv8_bsv16", "AB8b16a"},
        {"bs_fs_yx_bsv16_fsv16", "ABcd16a16b"},
        {"os_is_yx_isv16_osv16", "ABcd16b16a"},
        {"is_os_zyx_isv16_osv16", "BAcde16b16a"},
        {"os_iyx_osv32", "Abcd32a"},
        {"os_zyxi_osv16", "Acdeb16a"},
        {"o_is_yx_isv4", "aBcd4b"},
        {"os_is_yx_osa4_isa8_osv8_isv4", "ABcd4a8b8a4b"},
        {"g_os_is_yx_isv8_osv16_isv2", "aBCde8c16b2c"},
        {"gs_oizyx_gsv16", "Abcdef16a"},
        {"g_os_zyx_is_osv32_isv4", "aBdefC32b4c"},
        /* OpenVINO has no such format today. */
        {"b_f_ys_x_ysv3", "abCd3c"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_same(pairs[i][0], pairs[i][1]);
}

/* In os_is_yx_isv16_osv16 the output channel runs fastest. */
TEST(an_element_lies_where_openvino_reads_it)
{
    zefill_layout_t layout;
    assert_ok(
        zefill_layout_from_tag(&layout, ZEFILL_F16, 4, DIMS(40, 19, 3, 5), "os_is_yx_isv16_osv16"));
    int64_t block = ((33 / 16 * 2 + 18 / 16) * 3 + 2) * 5 + 4;
    assert_int_equal(reference_offset(&layout, DIMS(33, 18, 2, 4)),
                     block * 256 + 18 % 16 * 16 + 33 % 16);
}

/* OpenVINO's reorder of 4-bit weights writes five blocked formats. Two lie as they are spelt: a
 * byte has two neighbouring inputs of one output. */
TEST(four_bit_weights_lie_as_openvino_packs_them_or_are_refused)
{
    static const zefill_dtype_t dtypes[] = {ZEFILL_U4, ZEFILL_S4, ZEFILL_F4_E2M1};
    static const char *const refused[][2] = {{"os_iyx_osv16", "os_is_yx_osv16_isv2"},
                                             {"os_iyx_osv32", "o and o + 16"},
                                             {"OS_IYX_OSV64", "o and o + 16"}};
    static const struct {
        const char *tag;
        int64_t block;
    } kept[] = {
        {"os_is_yx_osv16_isv2", 16}, {"os_is_yx_osv32_isv2", 32}, {"os_is_yx_osv64_isv2", 64}};
    enum { OUTPUTS = 83, INPUTS = 6 };
    const int64_t *dims = DIMS(OUTPUTS, INPUTS, 1, 1);
    zefill_layout_t layout;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_ok(zefill_layout_from_tag(&layout, ZEFILL_U8, 4, dims, refused[i][0]));
        for (size_t t = 0; t < COUNT_OF(dtypes); t++)
            for (int ndims = 2; ndims <= 4; ndims++)
                assert_refused(
                    zefill_layout_from_tag(&layout, dtypes[t], ndims, dims, refused[i][0]),
                    INVALID_ARGUMENT, refused[i][1]);
    }
    for (size_t k = 0; k < COUNT_OF(kept); k++) {
        assert_ok(zefill_layout_from_tag(&layout, ZEFILL_U4, 4, dims, kept[k].tag));
        for (int64_t o = 0, block = kept[k].block; o < OUTPUTS; o++) {
            for (int64_t i = 0; i < INPUTS; i++) {
                int64_t byte = (o / block * (INPUTS / 2) + i / 2) * block + o % block;
                assert_int_equal(reference_offset(&layout, DIMS(o, i)), 2 * byte + i % 2);
            }
        }
    }
}

TEST(openvinos_names_take_shorter_shapes)
{
    static const char *const pairs[][2] = {
        {"b_fs_yx_fsv16", "aBc16b"},
        {"b_fs_yx_fsv16", "aB16b"},
        {"bfyx", "a"},
        {"byxf", "acb"},
        {"yxfb", "ba"},
        {"bfzyx", "abcd"},
        {"os_iyx_osv32", "Ab32a"},
        {"b_fs_zyx_fsv4", "aBc4b"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_same(pairs[i][0], pairs[i][1]);
    zefill_layout_t layout;
    assert_ok(zefill_layout_from_tag(&layout, ZEFILL_F16, 3, DIMS(32, 32, 4098), "b_fs_yx_fsv16"));
    assert_int_equal(zefill_layout_bytes(&layout), 8392704);
    /* The missing dimension would have padding, which a layout without it cannot hold. */
    assert_refused(zefill_layout_from_tag(&layout, ZEFILL_F16, 1, DIMS(32), "b_fs_yx_fsv16"),
                   INVALID_ARGUMENT, "4 dimensions, but ndims is 1");
}

TEST(pytorchs_memory_formats_are_names_too)
{
    expect_same("channels_last", "acdb");
    expect_same("channels_last_3d", "acdeb");
    expect_same("contiguous_format", "abc");
    expect_same("channels_first", "abcd");
}

TEST(a_scalar_needs_no_dims)
{
    static const char *const tags[] = {"", "abx", "bfyx"};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        zefill_layout_t layout;
        assert_ok(zefill_layout_with_border(&layout, ZEFILL_S64, 0, NULL, tags[i], NULL, NULL));
        assert_ok(zefill_layout_view(&layout, &layout, NULL, NULL));
        assert_int_equal(layout.ndims, 0);
        assert_int_equal(zefill_layout_bytes(&layout), 8);
    }
}

TEST(a_malformed_tag_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"", "0 dimensions, but ndims is 4"},
        {"abce", "each dimension once"},
        {"aabc", "each dimension once"},
        {"nchx", "each dimension once"},
        {"16b", "each dimension once"},
        {"abcdefghijklm", "each dimension once"},
        {"abc", "3 dimensions, but ndims is 4"},
        {"aBcd", "'B' has no inner block"},
        {"nchw16c", "'c' has an inner block"},
        {"aBcd16", "at \"16\""},
        {"aBcd16e", "at \"16e\""},
        {"aBcd16B", "at \"16B\""},
        {"aBcd0b", "at \"0b\""},
        {"aBcd-4b", "at \"-4b\""},
        {"aBcd16bb", "at \"b\""},
        {"nChw16b", "letters nchw"},
        {"aBcd4294967312b", "expected a block size"},
        {"aBcd99999999999999999999999b", "expected a block size"},
        {"aBcd2b2b2b2b2b2b2b2b2b2b2b2b2b", "more than 12 inner blocks"},
        {"abxx", "ambiguous: only one x"},
        {"abX16x", "ambiguous: x stands for several"},
        {"acx", "each dimension once"},
        {"abcdEx4e", "5 dimensions, but ndims is 4"},
        {"any", "leaves the choice"},
        {"undef", "no layout at all"},
        {"bf", "2 dimensions, but ndims is 4"},
        {"bfzy_xs_xsv2", "5 dimensions, but ndims is 4"},
        {"channels_lost", "each dimension once"},
        {"b_fs_yx", "ambiguous: fs needs the size of its block"},
        {"b_fs_yx_fsv", "\"fsv\" is ambiguous without its size"},
        {"b_f_yx_fsv16", "must be written fs"},
        {"b_fs_yx_fsv0", "expected a block size"},
        {"b_fs_fsv16_yx", "at \"yx\", expected a block"},
        {"b_fs_yx_fsv16_", "expected a block"},
        {"b_fs_yx_32fp", "at \"32fp\""},
        {"b_fs_yx_fsv16_osv2", "letters bfyx"},
        {"b_os_yx_osv16", "each dimension once"},
        {"i_yxs_os_yxsv2_osv16", "\"yxs\" takes several dimensions as one"},
        {"os_iyx_osv32__ai32", "pads a dimension"},
        {"os_is_yx_osv32_isv4_swizzled_by_2", "shuffles"},
        {"winograd_2x3_s1_data", "transformed values"},
        {"image_2d_rgba", "an image"},
        {"nv12", "two planes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        zefill_layout_t out = {.ndims = -1};
        assert_refused(zefill_layout_from_tag(&out, ZEFILL_F32, 4, DIMS(1, 2, 3, 4), cases[i][0]),
                       INVALID_ARGUMENT, cases[i][1]);
        assert_contains(zefill_last_error(), cases[i][0]);
        assert_int_equal(out.ndims, -1);
    }
}

TEST(bad_arguments_are_refused_and_the_output_is_kept)
{
    zefill_layout_t out = {.ndims = -1};
#define FROM_TAG(...) zefill_layout_from_tag(&out, ZEFILL_F32, __VA_ARGS__)
    assert_refused(FROM_TAG(0, DIMS(1), "a"), INVALID_ARGUMENT, "ndims is 0");
    assert_refused(FROM_TAG(-1, DIMS(1), "a"), INVALID_ARGUMENT, "ndims is -1");
    assert_refused(FROM_TAG(13, DIMS(1), "a"), INVALID_ARGUMENT, "ndims is 13");
    assert_refused(FROM_TAG(2, DIMS(1, -5), "ab"), INVALID_ARGUMENT, "dims[1] is negative: -5");
    char endless[1000] = "";
    memset(endless, 'a', sizeof endless - 1);
    assert_refused(FROM_TAG(1, DIMS(1), endless), INVALID_ARGUMENT, "longer than 255");
    assert_refused(FROM_TAG(1, NULL, "a"), INVALID_NULL_POINTER, "dims");
    assert_refused(FROM_TAG(1, DIMS(1), NULL), INVALID_NULL_POINTER, "tag");
    assert_refused(FROM_TAG(1, DIMS(INT64_MAX), "A16a"), INVALID_SIZE, "overflows");
    assert_refused(FROM_TAG(1, DIMS(1LL << 62), "a"), INVALID_SIZE, "overflows");
    assert_refused(FROM_TAG(2, DIMS(1LL << 32, 1LL << 32), "ab"), INVALID_SIZE, "overflows");
    assert_refused(FROM_TAG(1, DIMS(1), "A4194304a4194304a4194304a"), INVALID_SIZE, "overflows");
    assert_refused(zefill_layout_from_tag(&out, 0, 1, DIMS(1), "a"), INVALID_ENUMERATION, "dtype");
    assert_refused(zefill_layout_from_tag(NULL, ZEFILL_U8, 1, DIMS(1), "a"), INVALID_NULL_POINTER,
                   "out");
    assert_int_equal(out.ndims, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_tag_gives_a_dense_layout),
        UNIT(aliases_mean_what_they_mean_in_onednn),
        UNIT(an_x_stands_for_the_dimensions_that_are_not_named),
        UNIT(openvinos_names_follow_its_grammar),
        UNIT(an_element_lies_where_openvino_reads_it),
        UNIT(a_malformed_tag_is_refused_with_its_cause),
        UNIT(bad_arguments_are_refused_and_the_output_is_kept),
        UNIT(four_bit_weights_lie_as_openvino_packs_them_or_are_refused),
        UNIT(openvinos_names_take_shorter_shapes),
        UNIT(pytorchs_memory_formats_are_names_too),
        UNIT(a_scalar_needs_no_dims),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
