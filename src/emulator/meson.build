opencl_dep = dependency('OpenCL', required: features['emulator'])
emulator_found = (opencl_dep.found() and
  cc.has_header('spirv/unified1/spirv.h', required: features['emulator']))
emulator_file = is_windows ? 'libze_emulator.dll' : 'libze_emulator.so'
emulator_install_path = get_option('prefix') / get_option('libdir') / 'zefill' / emulator_file
if not emulator_found
  subdir_done()
endif

emulator_lib = shared_module('ze_emulator',
  'allocation.c', 'command.c', 'context.c', 'device.c', 'driver.c', 'event.c', 'execute.c',
  'extensions.c', 'kernel.c', 'launch.c', 'list.c', 'list_table.c', 'memory.c', 'module.c',
  'order.c', 'pick.c', 'platform.c', 'queue.c', 'schedule.c', 'tables.c', 'task.c', 'text.c',
  'transfer.c',
  'opencl/device.c', 'opencl/launch.c', 'opencl/memory.c', 'opencl/module.c', 'opencl/probe.c',
  'opencl/program.c', 'opencl/queue.c', 'opencl/spirv.c', 'opencl/transfer.c',
  # Level Zero fixes the signatures of the entry points.
  c_args: ['-DCL_TARGET_OPENCL_VERSION=300', '-Wno-unused-parameter'],
  gnu_symbol_visibility: 'hidden',
  dependencies: [
    opencl_dep, threads_dep, level_zero_dep.partial_dependency(compile_args: true, includes: true),
  ],
  # The loader unloads its drivers, and OpenCL's threads would outlive their code. On Windows
  # platform.c sees to that.
  link_args: is_windows ? standalone_args : '-Wl,-z,nodelete',
  install: true,
  install_dir: get_option('libdir') / 'zefill',
)
