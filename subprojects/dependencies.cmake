# For the top CMakeLists.txt: Level Zero's headers and zstd's decompressor, from the system or else
# from the releases that the wraps here pin. It sets level_zero_include_dir, zstd_include_dir,
# and what to link in loader_link and zstd_link.
include(FetchContent)

# A tarball in subprojects/packagecache spares the download.
function(zefill_unpack name out_dir)
  file(STRINGS "${PROJECT_SOURCE_DIR}/subprojects/${name}.wrap" lines REGEX "^source_")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^source_([a-z]+) = (.*)" line "${line}")
    set(wrap_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
  endforeach()
  if(EXISTS "${PROJECT_SOURCE_DIR}/subprojects/packagecache/${wrap_filename}")
    set(wrap_url "${PROJECT_SOURCE_DIR}/subprojects/packagecache/${wrap_filename}")
  endif()
  # That subfolder does not exist, so the package's own build is not added.
  FetchContent_Declare(zefill_${name} URL "${wrap_url}" URL_HASH SHA256=${wrap_hash}
    DOWNLOAD_NAME "${wrap_filename}" SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(zefill_${name})
  set(${out_dir} "${zefill_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

find_path(zefill_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
set(level_zero_include_dir "${zefill_LEVEL_ZERO_INCLUDE_DIR}")
if(NOT level_zero_include_dir)
  zefill_unpack(level-zero source_dir)
  set(level_zero_include_dir "${PROJECT_BINARY_DIR}/include")
  file(COPY "${source_dir}/include/" DESTINATION "${level_zero_include_dir}/level_zero")
endif()

# The library does not call the loader, so only code that does comes to need it.
find_library(zefill_LEVEL_ZERO_LIBRARY ze_loader)
set(loader_link "")
if(zefill_LEVEL_ZERO_LIBRARY AND WIN32)
  set(loader_link "${zefill_LEVEL_ZERO_LIBRARY}")
elseif(zefill_LEVEL_ZERO_LIBRARY)
  set(loader_link -Wl,--push-state,--as-needed "${zefill_LEVEL_ZERO_LIBRARY}" -Wl,--pop-state)
endif()

find_path(zefill_ZSTD_INCLUDE_DIR zstd.h)
set(zstd_include_dir "${zefill_ZSTD_INCLUDE_DIR}")
if(ZEFILL_SHARED_ZSTD)
  find_library(zefill_ZSTD_SHARED_LIBRARY zstd REQUIRED)
  set(zstd_link "${zefill_ZSTD_SHARED_LIBRARY}")
  return()
endif()

find_library(zefill_ZSTD_STATIC_LIBRARY NAMES libzstd.a zstd_static)
if(zstd_include_dir AND zefill_ZSTD_STATIC_LIBRARY)
  set(zstd_link "${zefill_ZSTD_STATIC_LIBRARY}")
  get_filename_component(archive "${zstd_link}" NAME)
else()
  zefill_unpack(libzstd source_dir)
  set(zstd_include_dir "${source_dir}/lib")
  file(GLOB zstd_sources "${source_dir}/lib/common/*.c" "${source_dir}/lib/decompress/*.c")
  add_library(zefill_zstd STATIC EXCLUDE_FROM_ALL ${zstd_sources})
  set_target_properties(zefill_zstd PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # One plain C version of each loop, which every compiler takes.
  target_compile_definitions(zefill_zstd PRIVATE
    ZSTD_DISABLE_ASM ZSTD_NO_INTRINSICS DYNAMIC_BMI2=0 ZSTD_TRACE=0)
  set(zstd_link zefill_zstd)
  set(archive $<TARGET_FILE_NAME:zefill_zstd>)
endif()
if(NOT MSVC)
  list(APPEND zstd_link "-Wl,--exclude-libs=${archive}")
endif()
