project('cmocka', 'c',
  version: '1.1.5',
  license: 'Apache-2.0',
  default_options: ['warning_level=0', 'werror=false'],
)

# zefill builds on Linux alone, which has all of these.
c_args = ['-D_GNU_SOURCE']
foreach feature : [
  'CLOCK_REALTIME', 'GCC_THREAD_LOCAL_STORAGE', 'INTTYPES_H', 'MALLOC_H', 'SIGLONGJMP', 'SIGNAL_H',
  'STRINGS_H', 'STRSIGNAL', 'STRUCT_TIMESPEC',
]
  c_args += '-DHAVE_' + feature
endforeach

cmocka = static_library('cmocka', 'src/cmocka.c', c_args: c_args, include_directories: 'include')
meson.override_dependency('cmocka', declare_dependency(
  link_with: cmocka, include_directories: include_directories('include', is_system: true),
))
