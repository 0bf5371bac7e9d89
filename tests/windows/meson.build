# scripts/test-windows runs these. The suite 'windows' reads files, and 'wine' needs OpenCL too.
if not (meson.is_cross_build() and emulator_found and cli_found
    and get_option('default_library') == 'both')
  subdir_done()
endif

windows_dll = zefill_lib.get_shared_lib()
windows_env = {
  'BUILD': meson.project_build_root(),
  'INCLUDES': ':'.join([
    level_zero_dep.get_variable('includedir'), meson.project_build_root() / 'sdk/include',
  ]),
  'ZE_ENABLE_ALT_DRIVERS': 'Z:' + emulator_lib.full_path().replace('/', '\\'),
}
test('what MSVC reads', python, args: ['-B', files('test_headers.py')], env: windows_env,
  suite: 'windows', timeout: 300)
test('exports and imports', python, args: ['-B', files('test_files.py')], env: windows_env,
  depends: [windows_dll, emulator_lib, zefill_cli, pinned_values], suite: 'windows', timeout: 300)

test('conformance', conformance, env: windows_env, depends: emulator_lib, suite: 'wine',
  timeout: 1800)
test('programs', python, args: ['-B', files('test_programs.py')], env: windows_env,
  depends: [conformance, emulator_lib, zefill_cli], suite: 'wine', timeout: 900)
