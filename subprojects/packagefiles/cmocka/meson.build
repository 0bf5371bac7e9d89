project('cmocka', 'c',
  version: '1.1.5',
  license: 'Apache-2.0',
  default_options: ['warning_level=0', 'werror=false'],
)

is_windows = host_machine.system() == 'windows'
features = ['GCC_THREAD_LOCAL_STORAGE', 'INTTYPES_H', 'MALLOC_H', 'SIGNAL_H', 'STRINGS_H']
if not is_windows
  features += ['CLOCK_REALTIME', 'SIGLONGJMP', 'STRSIGNAL', 'STRUCT_TIMESPEC']
endif
c_args = ['-D_GNU_SOURCE']
foreach feature : features
  c_args += '-DHAVE_' + feature
endforeach

# A DLL keeps cmocka's own allocations away from the unit tests, which count the library's.
cmocka = build_target('cmocka', 'src/cmocka.c', c_args: c_args, include_directories: 'include',
  target_type: is_windows ? 'shared_library' : 'static_library')
meson.override_dependency('cmocka', declare_dependency(
  link_with: cmocka, include_directories: include_directories('include', is_system: true),
))
