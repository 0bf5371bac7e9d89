cmake_minimum_required(VERSION 3.16)
project(client ${LANGUAGE})

find_package(zefill 99 QUIET)
if(zefill_FOUND)
  message(FATAL_ERROR "zefill ${zefill_VERSION} was taken for version 99")
endif()
# Twice, as happens when a dependency uses zefill too.
find_package(zefill 0.1 REQUIRED)
find_package(zefill REQUIRED)

set_source_files_properties(client.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(shared client.c)
add_executable(static client.c)
target_link_libraries(shared PRIVATE zefill::zefill)
target_link_libraries(static PRIVATE zefill::static)
file(WRITE "${CMAKE_BINARY_DIR}/emulator.txt" "${zefill_EMULATOR}")
