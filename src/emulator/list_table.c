/* The table of the calls on lists, which four files implement. */
#include "appends.h"
#include "list.h"
#include "tables.h"

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version,
                                          ze_command_list_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnAppendImageCopyFromMemoryExt);
    add_list_calls(version, table);
    add_launch_appends(table);
    add_order_appends(table);
    add_transfer_appends(table);
    return ZE_RESULT_SUCCESS;
}
