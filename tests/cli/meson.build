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

faulty_cli = executable('zefill-faulty', 'faults.c',
  objects: zefill_cli.extract_all_objects(recursive: false),
  link_args: '-Wl,--wrap=zefill_zero_out,--wrap=zefill_zero_pad',
  dependencies: [zefill_dep, m_dep, dependency('dl', required: false), dpas_dep.partial_dependency(link_args: true, links: true)],
)
cli_test_env += test_devices['pocl'] + {
  'ZEFILL_FAULTY': faulty_cli.full_path(),
  'MESON': find_program('meson').full_path(),
  'BUILD_DIR': meson.global_build_root(),
}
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
