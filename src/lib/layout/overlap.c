/* Two elements overlap if some differences of digits, not all 0, times the strides add up to 0.
 * That is a subset sum in general, so this searches, from the largest stride down. */
#include "layout/layout.h"

/* Strides that nest take no step. Interleaved ones take about as many as a row has elements. */
#define MAX_STEPS (1 << 22)

struct search {
    int64_t strides[MAX_DIGITS]; /* rising, and not negative */
    int64_t lasts[MAX_DIGITS];   /* the highest value of each digit */
    int64_t reach[MAX_DIGITS];   /* how far the digits before each one can move an address */
    int dims[MAX_DIGITS];
    int steps;
};

/* Whether digit `top`, by a difference of at least `least`, and those before it can add up to
 * `distance`, which is not negative. It also says so when it runs out of steps. */
static bool can_cover(struct search *search, int top, int64_t distance, int64_t least)
{
    int64_t stride = search->strides[top], reach = search->reach[top];
    int64_t from = (distance - reach) / stride, to = (distance + reach) / stride;
    from = from > least ? from : least;
    to = to < search->lasts[top] ? to : search->lasts[top];
    for (int64_t difference = from; difference <= to; difference++) {
        int64_t rest = (int64_t)magnitude(distance - difference * stride);
        if (rest == 0 || ++search->steps > MAX_STEPS)
            return true;
        if (top > 0 && rest <= reach && can_cover(search, top - 1, rest, -search->lasts[top - 1]))
            return true;
    }
    return false;
}

static void sort_digits(struct search *search, const struct digit *digits, int count)
{
    for (int i = 0; i < count; i++) {
        int64_t stride = (int64_t)magnitude(digits[i].stride_el);
        int at = i;
        for (; at > 0 && search->strides[at - 1] > stride; at--) {
            search->strides[at] = search->strides[at - 1];
            search->lasts[at] = search->lasts[at - 1];
            search->dims[at] = search->dims[at - 1];
        }
        search->strides[at] = stride;
        search->lasts[at] = (int64_t)digits[i].extent - 1;
        search->dims[at] = digits[i].dim;
    }
}

ze_result_t zf_check_overlap(const struct digit *digits, int count)
{
    struct search search;
    search.steps = 0;
    sort_digits(&search, digits, count);
    int64_t reach = 0;
    for (int top = 0; top < count; top++) {
        int64_t stride = search.strides[top];
        search.reach[top] = reach;
        if (stride == 0 || (stride <= reach && can_cover(&search, top, 0, 1)))
            return search.steps > MAX_STEPS
                       ? INVALID("layout: the strides are interleaved too finely to rule out that "
                                 "elements overlap, from strides[%d] inwards",
                                 search.dims[top])
                       : INVALID("layout: elements overlap: a step of %" PRId64 " in dimension %d "
                                 "lands on another element; see strides[%d]",
                                 stride, search.dims[top], search.dims[top]);
        reach += search.lasts[top] * stride;
    }
    return ZE_RESULT_SUCCESS;
}
