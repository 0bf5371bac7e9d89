/* Each of these sets the entries of the list's table that one file implements. */
#ifndef EMULATOR_APPENDS_H
#define EMULATOR_APPENDS_H

#include <level_zero/ze_ddi.h>

void add_launch_appends(ze_command_list_dditable_t *table);
void add_order_appends(ze_command_list_dditable_t *table);
void add_transfer_appends(ze_command_list_dditable_t *table);

#endif
