opencl_dep = dependency('OpenCL', required: features['emulator'])
emulator_found = opencl_dep.found()
emulator_install_path = get_option('prefix') / get_option('libdir') / 'zefill/libze_emulator.so'
if not emulator_found
  subdir_done()
endif

emulator_lib = shared_module('ze_emulator',
  'backend.c', 'command.c', 'context.c', 'device.c', 'driver.c', 'event.c', 'kernel.c', 'launch.c',
  'list.c', 'memory.c', 'module.c', 'program.c', 'queue.c', 'spirv.c', 'tables.c', 'transfer.c',
  # Level Zero fixes the signatures of the entry points.
  c_args: ['-DCL_TARGET_OPENCL_VERSION=300', '-Wno-unused-parameter'],
  # The loader unloads its drivers, and the OpenCL runtime's threads would outlive their code.
  link_args: '-Wl,-z,nodelete',
  gnu_symbol_visibility: 'hidden',
  dependencies: [
    opencl_dep,
    threads_dep,
    level_zero_dep.partial_dependency(compile_args: true, includes: true),
  ],
  install: true,
  install_dir: get_option('libdir') / 'zefill',
)
