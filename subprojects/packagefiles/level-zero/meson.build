# The loader, without its layers. Upstream's CMake files write to absolute paths, and give no
# level_zero/ folder of headers before they are installed.
project('level-zero', 'cpp',
  version: '1.8.12',
  license: 'MIT',
  default_options: ['cpp_std=c++14', 'warning_level=0', 'werror=false'],
)

subdir('level_zero')

sources = files(
  'source/lib/ze_lib.cpp',
  'source/lib/ze_tracing_register_cb_libapi.cpp',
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

if host_machine.system() == 'windows'
  sources += files('source/lib/windows/lib_init.cpp', 'source/loader/windows/driver_discovery_win.cpp')
  system_dep = declare_dependency(
    include_directories: 'mingw',
    compile_args: ['-include', 'algorithm'],
    link_args: ['-static', '-lcfgmgr32', '-lole32', '-lsetupapi', '-luuid'],
  )
  # The name of the loader that comes with Intel's driver, so that either one serves.
  naming = {'name_prefix': ''}
else
  sources += files(
    'source/lib/linux/lib_init.cpp',
    'source/loader/linux/driver_discovery_lin.cpp',
    'source/loader/linux/loader_init.cpp',
  )
  system_dep = dependency('dl')
  naming = {'version': meson.project_version()}
endif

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
  dependencies: [system_dep, dependency('threads')],
  kwargs: naming,
  install: true,
)

import('pkgconfig').generate(loader, filebase: 'libze_loader', description: 'Level Zero loader')
meson.override_dependency('libze_loader', declare_dependency(
  link_with: loader, include_directories: include_directories('.', is_system: true),
  variables: {'includedir': meson.current_build_dir()},
))
