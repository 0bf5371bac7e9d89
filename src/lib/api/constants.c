#include "api/constants.h"

#include "api/checks.h"
#include "error.h"

ze_result_t zf_add_tensor(struct constants *constants, struct call *call, const void *ptr,
                          const zefill_layout_t *layout, enum part part, const void *value)
{
    struct memo *memo = &call->zefill->memo;
    struct memo_key key;
    NEED(layout);
    bool has_key = zf_make_key(&key, ptr, layout, part, value);
    const struct recipe *known = has_key ? zf_borrow_recipe(memo, &key) : NULL;
    if (known) {
        ze_result_t result =
            zf_check_reach(call, ptr, known->bits, known->bytes, known->bytes_below);
        if (result == ZE_RESULT_SUCCESS)
            zf_add_recipe(constants, ptr, known);
        zf_return_recipe(memo, &key);
        return result;
    }
    struct shape shape;
    struct recipe recipe;
    TRY(zf_check_tensor(&shape, call, ptr, layout));
    if (zf_add_constant(constants, ptr, &shape, part, value, &recipe) && has_key)
        zf_remember(memo, &key, &recipe);
    return ZE_RESULT_SUCCESS;
}
