if not cli_found
  subdir_done()
endif

cli_test_env = {'ZEFILL': zefill_cli.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
test('arguments', python, args: files('test_arguments.py'), suite: 'cli', env: cli_test_env,
  depends: zefill_cli, timeout: 300)

if not emulator_found
  test('on a device', python, suite: 'cli',
    args: ['-c', 'print("the emulator was not built"); exit(77)'])
  subdir_done()
endif

faulty_args = []
foreach name : [
  'zefill_zero_out', 'zefill_zero_pad', 'zefill_zero_out_batch', 'zeCommandQueueSynchronize',
  'zeKernelSetArgumentValue', 'zeDeviceGetProperties', 'platform_kernel_drivers', 'settings_suit_device',
]
  faulty_args += '-Wl,--wrap=' + name
endforeach
faulty_cli = executable('zefill-faulty', 'faults.c',
  objects: zefill_cli.extract_all_objects(recursive: false),
  include_directories: '../../src/cli',
  link_args: faulty_args,
  dependencies: [zefill_dep, m_dep, dependency('dl', required: false), dpas_dep.partial_dependency(link_args: true, links: true)],
)
cli_test_env += test_devices['pocl'] + {
  'ZEFILL_FAULTY': faulty_cli.full_path(),
  'MESON': find_program('meson').full_path(),
  'BUILD_DIR': meson.global_build_root(),
}

test('gather.spv is current', python, suite: 'cli', env: cli_test_env,
  args: [files('test_gather.py'), ocloc.found() ? ocloc.full_path() : '', gather_source, gather_flags])

# A preloaded library cannot come before a sanitizer's.
if get_option('b_sanitize') == 'none'
  fake_machine = shared_module('fake-machine', 'fake_machine.c', dependencies: dependency('dl'))
  test('NoUsableGpu', python, args: [files('test_report.py'), 'NoUsableGpu'], suite: 'cli',
    env: cli_test_env + {'FAKE_MACHINE_LIBRARY': fake_machine.full_path()},
    depends: [zefill_cli, emulator_lib, fake_machine], timeout: 300)
endif

# The other GPUs need the current driver.
report_runs = [['OnVirtual', 'arc-a770'], ['AsHardware', 'arc-a770'], ['OtherCommandsOnVirtual', 'arc-a770']]
if intel_tools != ''
  report_runs += [['OnVirtual', 'arc-b580'], ['OnVirtual', 'tiger-lake']]
endif
foreach run : report_runs
  name = 'report @0@ as @1@'.format(run[0], run[1])
  if virtual_absence == ''
    test(name, python, args: [files('test_report.py'), run[0]], suite: 'virtual',
      env: cli_test_env + {'ON_VIRTUAL': on_virtual.full_path(), 'GPU': run[1],
        'LEVEL_ZERO_INCLUDE': level_zero_dep.get_variable('includedir'), 'KERNEL_STORE': kernel_store},
      depends: [zefill_cli, faulty_cli, virtual_gpu], timeout: 900)
  else
    test(name, python, args: ['-c', f'print("@virtual_absence@"); exit(77)'], suite: 'virtual')
  endif
endforeach

cli_tests = ['Devices', 'Demo', 'Bench', 'ProblemFiles']
# These load the system's drivers, and Intel's uses RTLD_DEEPBIND, which the sanitizers refuse.
if get_option('b_sanitize') == 'none'
  cli_tests += 'NoDriverChosen'
endif
foreach name : cli_tests
  test(name, python, args: [files('test_device.py'), name], suite: 'cli',
    env: cli_test_env, depends: [zefill_cli, faulty_cli, emulator_lib], timeout: 300)
endforeach
test('pasted problems', python, args: files('test_pasted.py'), suite: 'cli', env: cli_test_env,
  depends: [zefill_cli, emulator_lib], timeout: 300)
