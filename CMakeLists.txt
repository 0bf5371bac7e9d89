# The library alone, for FetchContent and add_subdirectory. Meson builds the whole project.
#   zefill::zefill   the shared library
#   zefill::static   the static library, which adds no export or needed library to what links it
# docs/install.md has the options.
cmake_minimum_required(VERSION 3.18...3.25)
file(STRINGS meson.build version REGEX "^  version: ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(zefill VERSION ${version} LANGUAGES C)

set(ZEFILL_FAMILIES "" CACHE STRING "The families of operations whose kernels are embedded; empty means all")
set(ZEFILL_TARGETS "" CACHE STRING "ocloc names of the GPUs that get native binaries; empty means all")
option(ZEFILL_NATIVE "Embed native binaries" ON)
option(ZEFILL_SHARED_ZSTD "Link the shared libzstd, and not its decompressor statically" OFF)

include(subprojects/dependencies.cmake)
find_package(Threads REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Runs a script that writes `output`, which keeps its date if it stays the same.
function(zefill_generate output)
  execute_process(COMMAND "${Python3_EXECUTABLE}" -B ${ARGN} "${PROJECT_BINARY_DIR}/${output}.new"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" RESULT_VARIABLE status ERROR_VARIABLE cause)
  if(status)
    message(FATAL_ERROR "zefill: ${cause}")
  endif()
  configure_file("${PROJECT_BINARY_DIR}/${output}.new" "${output}" COPYONLY)
endfunction()

# Lists may be written with commas, as for Meson.
string(REPLACE "," ";" choices "--families;${ZEFILL_FAMILIES};--targets;${ZEFILL_TARGETS}")
if(NOT ZEFILL_NATIVE)
  list(APPEND choices --no-native)
endif()
zefill_generate(embedded.c scripts/kernels/build.py embed ${choices} --output)
file(STRINGS src/lib/sources.txt sources)
list(TRANSFORM sources PREPEND src/lib/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  meson.build spirv/manifest.txt src/lib/sources.txt include/zefill/zefill.h)

function(zefill_add_library target kind visibility)
  add_library(${target} ${kind} ${sources} "${PROJECT_BINARY_DIR}/embedded.c")
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF UNITY_BUILD OFF
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET ${visibility})
  # A parent builds only the one that it links.
  if(NOT PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE VERSION="${PROJECT_VERSION}")
  # Whatever a parent's flags are, a seed must give the same values.
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/fp:precise,-fno-fast-math>)
  target_include_directories(${target} BEFORE PRIVATE src/lib .)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_include_directories(${target} SYSTEM PRIVATE "${zstd_include_dir}")
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${level_zero_include_dir}>")
  target_link_libraries(${target} PRIVATE ${zstd_link} Threads::Threads ${CMAKE_DL_LIBS}
    INTERFACE ${loader_link})
endfunction()

zefill_add_library(zefill SHARED default)
set_target_properties(zefill PROPERTIES VERSION 2.0.0 SOVERSION 2)
if(WIN32)
  zefill_generate(zefill.def scripts/windows/list-exports include/zefill/adapter.h include/zefill/zefill.h)
  target_sources(zefill PRIVATE "${PROJECT_BINARY_DIR}/zefill.def")
  set_target_properties(zefill PROPERTIES RUNTIME_OUTPUT_NAME zefill-2)
else()
  target_link_options(zefill PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/lib/zefill.map")
endif()
zefill_add_library(zefill_static STATIC hidden)

add_library(zefill::zefill ALIAS zefill)
add_library(zefill::static ALIAS zefill_static)
