/* All that the tests of plans know of the random kernels' arguments. */
#include "kernels/random/tiles.h"
#include "footprint.h"

/* The run's elements come in groups, which its stride counts. */
static digit_t digit_of_run(const struct run *run, uint64_t group, bool data, uint64_t dim_bit)
{
    return (digit_t){run->extent / group, run->stride,
                     ((data ? run->data : run->padded) - 1) / group, dim_bit};
}

static footprint_t tiles_footprint(const command_t *launch, bool data)
{
    const struct random_tensor_args *args = (const void *)launch->args;
    uint64_t nibbles = args->source.bits / 4;
    uint64_t group = 1U << args->log_group, along = data ? args->along.data : args->along.padded;
    digit_t all[1 + SCAN_AXES] = {{group, nibbles, (along - 1) % group, ALONG_BITS}},
                    *digits = all + 1;
    wide_t tiles = 1;
    REQUIRE(args->axis_count <= SCAN_AXES);
    for (uint32_t i = 0; i < args->axis_count; i++) {
        const struct scan_axis *axis = &args->axes[i].scan;
        wide_t extent = axis->extent.value;
        tiles *= extent;
        if (i == args->along_axis) {
            digits[i] = digit_of_run(&args->along, group, data, ALONG_BITS);
            /* An item loops along its row, past the units of the other items. */
            REQUIRE(extent << args->source.log_unit == args->step);
            REQUIRE(args->along.extent % group == 0 && args->along.padded % group == 0);
        } else if (i == 0 && args->across.stride) {
            digits[i] = digit_of_run(&args->across, 1, data, ACROSS_BITS);
            /* A tile stores its whole width or nothing. */
            REQUIRE(extent * args->width == args->across.extent &&
                    axis->stride == args->width * group);
            REQUIRE(args->across.padded % args->width == 0);
        } else {
            digits[i] = (digit_t){axis->extent.value, axis->stride,
                                  data ? axis->last_data : axis->last_padded, axis->dim_bit};
        }
        digits[i].stride *= nibbles;
    }
    REQUIRE(tiles == args->tiles);
    return digits_footprint(group > 1 ? all : digits, (int)args->axis_count + (group > 1),
                            (wide_t)args->start * nibbles, nibbles);
}

footprint_t random_footprint(const command_t *launch, selection_t selection)
{
    if (launch->args_bytes == sizeof(struct random_tensor_args))
        return tiles_footprint(launch, selection == SELECT_DATA);
    REQUIRE(launch->args_bytes == sizeof(struct random_flat_args));
    const struct random_flat_args *args = (const void *)launch->args;
    wide_t nibbles = args->source.bits / 4;
    wide_t units = (wide_t)launch->group_count * launch->group_size * args->steps;
    REQUIRE(units << args->source.log_unit >= (wide_t)args->start + args->count);
    return digits_footprint(NULL, 0, args->start * nibbles, args->count * nibbles);
}
