/* What all tables share, and the tables in which nothing is supported. */
#include "tables.h"

#include <level_zero/zes_ddi.h>
#include <level_zero/zet_ddi.h>
#include <string.h>

/* It stands in for every signature: callers remove their own arguments in all 64-bit ABIs. */
static ze_result_t unsupported(void)
{
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

void table_set_slot(void *table, size_t slot, entry_point_t function)
{
    memcpy((char *)table + slot * sizeof function, &function, sizeof function);
}

bool table_open(ze_api_version_t version, void *table, size_t bytes)
{
    if (ZE_MAJOR_VERSION(version) != 1 || version < ZE_API_VERSION_1_4)
        return false;
    for (size_t slot = 0; slot < bytes / sizeof(entry_point_t); slot++)
        table_set_slot(table, slot, (entry_point_t)unsupported);
    return true;
}

#define UNSUPPORTED_TABLE(getter, type, last)                                                      \
    ze_result_t getter##ProcAddrTable(ze_api_version_t version, type##_dditable_t *table)          \
    {                                                                                              \
        OPEN_TABLE(version, table, last);                                                          \
        return ZE_RESULT_SUCCESS;                                                                  \
    }

UNSUPPORTED_TABLE(zeGetDeviceExp, ze_device_exp, pfnGetFabricVertexExp)
UNSUPPORTED_TABLE(zeGetImage, ze_image, pfnGetAllocPropertiesExt)
UNSUPPORTED_TABLE(zeGetImageExp, ze_image_exp, pfnViewCreateExp)
UNSUPPORTED_TABLE(zeGetEventExp, ze_event_exp, pfnQueryTimestampsExp)
UNSUPPORTED_TABLE(zeGetSampler, ze_sampler, pfnDestroy)
UNSUPPORTED_TABLE(zeGetPhysicalMem, ze_physical_mem, pfnDestroy)
UNSUPPORTED_TABLE(zeGetVirtualMem, ze_virtual_mem, pfnGetAccessAttribute)
UNSUPPORTED_TABLE(zeGetFabricVertexExp, ze_fabric_vertex_exp, pfnGetDeviceExp)
UNSUPPORTED_TABLE(zeGetFabricEdgeExp, ze_fabric_edge_exp, pfnGetPropertiesExp)
UNSUPPORTED_TABLE(zesGetDriver, zes_driver, pfnEventListenEx)
UNSUPPORTED_TABLE(zesGetDevice, zes_device, pfnSetEccState)
UNSUPPORTED_TABLE(zesGetScheduler, zes_scheduler, pfnSetComputeUnitDebugMode)
UNSUPPORTED_TABLE(zesGetPerformanceFactor, zes_performance_factor, pfnSetConfig)
UNSUPPORTED_TABLE(zesGetPower, zes_power, pfnSetLimitsExt)
UNSUPPORTED_TABLE(zesGetFrequency, zes_frequency, pfnOcSetTjMax)
UNSUPPORTED_TABLE(zesGetEngine, zes_engine, pfnGetActivity)
UNSUPPORTED_TABLE(zesGetStandby, zes_standby, pfnSetMode)
UNSUPPORTED_TABLE(zesGetFirmware, zes_firmware, pfnFlash)
UNSUPPORTED_TABLE(zesGetMemory, zes_memory, pfnGetBandwidth)
UNSUPPORTED_TABLE(zesGetFabricPort, zes_fabric_port, pfnGetThroughput)
UNSUPPORTED_TABLE(zesGetTemperature, zes_temperature, pfnGetState)
UNSUPPORTED_TABLE(zesGetPsu, zes_psu, pfnGetState)
UNSUPPORTED_TABLE(zesGetFan, zes_fan, pfnGetState)
UNSUPPORTED_TABLE(zesGetLed, zes_led, pfnSetColor)
UNSUPPORTED_TABLE(zesGetRas, zes_ras, pfnGetState)
UNSUPPORTED_TABLE(zesGetDiagnostics, zes_diagnostics, pfnRunTests)
UNSUPPORTED_TABLE(zetGetDevice, zet_device, pfnGetDebugProperties)
UNSUPPORTED_TABLE(zetGetContext, zet_context, pfnActivateMetricGroups)
UNSUPPORTED_TABLE(zetGetCommandList, zet_command_list, pfnAppendMetricMemoryBarrier)
UNSUPPORTED_TABLE(zetGetModule, zet_module, pfnGetDebugInfo)
UNSUPPORTED_TABLE(zetGetKernel, zet_kernel, pfnGetProfileInfo)
UNSUPPORTED_TABLE(zetGetMetricGroup, zet_metric_group, pfnCalculateMetricValues)
UNSUPPORTED_TABLE(zetGetMetricGroupExp, zet_metric_group_exp, pfnCalculateMultipleMetricValuesExp)
UNSUPPORTED_TABLE(zetGetMetric, zet_metric, pfnGetProperties)
UNSUPPORTED_TABLE(zetGetMetricStreamer, zet_metric_streamer, pfnReadData)
UNSUPPORTED_TABLE(zetGetMetricQueryPool, zet_metric_query_pool, pfnDestroy)
UNSUPPORTED_TABLE(zetGetMetricQuery, zet_metric_query, pfnGetData)
UNSUPPORTED_TABLE(zetGetTracerExp, zet_tracer_exp, pfnSetEnabled)
UNSUPPORTED_TABLE(zetGetDebug, zet_debug, pfnWriteRegisters)
