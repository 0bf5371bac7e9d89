support_includes = include_directories('.', '../../include', '../../src')
support_headers_dep = level_zero_dep.partial_dependency(compile_args: true, includes: true)

# Stand-ins for what the tests take for granted on Linux.
support_system_dep = not is_windows ? declare_dependency() : declare_dependency(
  link_with: static_library('support-windows', 'windows/interpose.c', 'windows/runtime.c'),
  # libgcc allocates thread-local variables. As a DLL, it is not counted with the library's memory.
  link_args: ['-shared-libgcc', '-Wl,--wrap=fesetenv,--wrap=fmaf,--wrap=nextafterl', '-lshlwapi'],
  include_directories: 'windows',
)

# The generator, the layout reference, seeded layouts and a sample call of each operation. They do
# not need cmocka, and only the calls need the library.
support_dep = declare_dependency(
  link_with: static_library('support', 'calls.c', 'layouts.c', 'prng.c', 'reference.c',
    operations_sources,
    include_directories: support_includes,
    dependencies: support_headers_dep,
  ),
  include_directories: support_includes,
  dependencies: [support_headers_dep, support_system_dep],
)

# All that, and a device with guarded buffers. Use it with zefill_dep.
support_device_dep = declare_dependency(
  link_with: static_library('support-device', 'buffer.c', 'device.c',
    dependencies: [support_dep, cmocka_dep, threads_dep],
  ),
  dependencies: [support_dep, cmocka_dep, level_zero_dep, threads_dep],
)
