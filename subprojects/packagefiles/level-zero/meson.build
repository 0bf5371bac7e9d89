# The loader, without its layers. Upstream's CMake files write to absolute paths, and give no
# level_zero/ folder of headers before they are installed.
project('level-zero', 'cpp',
  version: '1.8.12',
  license: 'MIT',
  default_options: ['cpp_std=c++14', 'warning_level=0', 'werror=false'],
)

subdir('level_zero')

sources = files(
  'source/lib/linux/lib_init.cpp',
  'source/lib/ze_lib.cpp',
  'source/lib/ze_tracing_register_cb_libapi.cpp',
  'source/loader/linux/driver_discovery_lin.cpp',
  'source/loader/linux/loader_init.cpp',
  'source/loader/ze_loader.cpp',
  'source/loader/ze_loader_api.cpp',
)
foreach api : ['ze', 'zes', 'zet', 'zel_tracing']
  sources += files(
    f'source/lib/@api@_libapi.cpp',
    f'source/lib/@api@_libddi.cpp',
    f'source/loader/@api@_ldrddi.cpp',
  )
endforeach

version = meson.project_version().split('.')
loader = shared_library('ze_loader', sources,
  include_directories: ['include', 'source/inc'],
  cpp_args: [
    '-fpermissive',
    '-DLOADER_VERSION_MAJOR=' + version[0],
    '-DLOADER_VERSION_MINOR=' + version[1],
    '-DLOADER_VERSION_PATCH=' + version[2],
    '-DL0_LOADER_VERSION="@0@"'.format(version[0]),
    '-DL0_VALIDATION_LAYER_SUPPORTED_VERSION="@0@"'.format(version[0]),
  ],
  dependencies: [dependency('dl'), dependency('threads')],
  version: meson.project_version(),
  install: true,
)

import('pkgconfig').generate(loader, filebase: 'libze_loader', description: 'Level Zero loader')
meson.override_dependency('libze_loader', declare_dependency(
  link_with: loader, include_directories: include_directories('.', is_system: true),
  variables: {'includedir': meson.current_build_dir()},
))
