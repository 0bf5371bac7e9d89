#include "api/constants.h"

#include "api/checks.h"
#include "error.h"

ze_result_t zf_add_tensor(struct constants *constants, struct call *call, const void *ptr,
                          const zefill_layout_t *layout, enum part part, const void *value)
{
    struct memo_key key;
    struct recipe recipe;
    NEED(layout);
    bool has_key = zf_make_key(&key, ptr, layout, part, value);
    if (has_key && zf_recall(&call->zefill->memo, &key, &recipe)) {
        TRY(zf_check_reach(call, ptr, recipe.bits, recipe.bytes, recipe.bytes_below));
        zf_add_recipe(constants, ptr, &recipe);
        return ZE_RESULT_SUCCESS;
    }
    struct shape shape;
    TRY(zf_check_tensor(&shape, call, ptr, layout));
    if (zf_add_constant(constants, ptr, &shape, part, value, &recipe) && has_key)
        zf_remember(&call->zefill->memo, &key, &recipe);
    return ZE_RESULT_SUCCESS;
}
