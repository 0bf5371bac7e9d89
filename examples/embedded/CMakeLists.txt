# A small runtime, as a shared library that contains zefill. It needs neither Level Zero nor zstd
# to start, and exports only its own functions.
#
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DZEFILL_URL=<zefill's git repository>
#   cmake --build build && build/app
cmake_minimum_required(VERSION 3.18)
project(embedded C)

set(ZEFILL_URL "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE STRING "zefill's git repository")
set(ZEFILL_TAG HEAD CACHE STRING "The revision to take")
set(ZEFILL_FAMILIES "zero_out;zero_pad" CACHE STRING "The kernels that this runtime uses")
include(FetchContent)
FetchContent_Declare(zefill GIT_REPOSITORY "${ZEFILL_URL}" GIT_TAG "${ZEFILL_TAG}")
FetchContent_MakeAvailable(zefill)

find_library(DNNL_LIBRARY dnnl REQUIRED)
add_library(runtime SHARED runtime.c)
target_link_libraries(runtime PRIVATE zefill::static ${CMAKE_DL_LIBS} PUBLIC "${DNNL_LIBRARY}")

add_executable(app app.c)
target_link_libraries(app PRIVATE runtime)
