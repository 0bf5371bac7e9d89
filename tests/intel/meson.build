# Intel's driver without a GPU. Use it with zefill_dep, or with another build of the library.
intel_args = [
  '-DNATIVE_VERSIONS="@0@"'.format(' '.join(native_versions)),
  '-Wno-unused-parameter', '-Wno-missing-field-initializers',
]
intel_driver_dep = declare_dependency(
  link_with: static_library('intel-driver', 'driver.c', 'models.c',
    c_args: intel_args, dependencies: support_device_dep),
  compile_args: intel_args,
  include_directories: '.',
  dependencies: [support_device_dep, cc.find_library('dl', required: false)],
)

# test(..., on_mock, args: [MODEL, PROGRAM], depends: mock_xe) has the current driver.
mock_models = [
  'tiger-lake', 'alder-lake-n', 'arc-a770', 'arc-g12', 'pvc', 'pvc-two-tiles', 'meteor-lake',
  'arrow-lake-h', 'arc-b580', 'arc-b570', 'lunar-lake', 'panther-lake',
]
mock_absence = ''
if intel_tools == ''
  mock_absence = 'the current driver needs -Dintel_tools; see scripts/kernels/fetch-tools'
elif get_option('b_sanitize') != 'none'
  mock_absence = 'the current driver does not run under sanitizers'
else
  mock_xe = shared_module('mock-xe', 'mock/xe.c', 'mock/query.c', 'models.c',
    c_args: ['-idirafter', intel_tools / 'usr/include'], dependencies: threads_dep)
  on_mock = find_program(configure_file(input: 'mock/on-mock.in', output: 'on-mock',
    configuration: {'TOOLS': intel_tools, 'MOCK': mock_xe.full_path()}))
endif

# The library as -Dnative=disabled builds it.
portable_binaries = custom_target(input: kernel_manifest, output: ['portable.c', 'portable.bin'],
  command: [kernel_script, 'embed', '--store', kernel_store, '--no-native', '--output', '@OUTPUT0@'],
  depend_files: kernel_script_files,
)


driver_test = executable('test_driver', 'test_driver.c', 'operations.c', 'spy.c',
  include_directories: zefill_private_include, dependencies: [intel_driver_dep, zefill_dep])
cache_test = executable('test_cache', 'test_cache.c', 'spy.c', zefill_sources, portable_binaries[0],
  c_args: [zefill_c_args, '-DBLOB_OF_0_1="@0@"'.format(meson.current_source_dir() / 'cache-0.1.bin')],
  include_directories: zefill_private_include, dependencies: [intel_driver_dep, m_dep, zstd_dep])

# In the tests of the cache, the second GPU exports the blob that the first must not run.
if mock_absence == ''
  foreach model : mock_models
    test('current driver as ' + model, on_mock, args: [model, driver_test, model],
      depends: mock_xe, suite: 'intel', timeout: 300)
  endforeach
  test('current driver, cache', on_mock, args: ['arc-b580', cache_test, 'arc-b580', 'arc-b570'],
    depends: mock_xe, suite: 'intel', timeout: 300)
else
  test('current driver', python, args: ['-c', f'print("@mock_absence@"); exit(77)'], suite: 'intel')
endif

foreach model : ['alder-lake-n', 'arc-a770', 'arc-g12', 'pvc', 'alder-lake', 'ice-lake']
  test('old driver as ' + model, driver_test, args: model, suite: 'intel', timeout: 300)
endforeach
test('old driver, cache', cache_test, args: ['arc-a770', 'arc-a380'], suite: 'intel', timeout: 300)

kernel_env = {
  'PYTHONPATH': meson.project_source_root() / 'scripts/kernels', 'PYTHONDONTWRITEBYTECODE': '1',
}
current_ocloc = intel_tools == '' ? '' : intel_tools / 'wrappers/ocloc'
machine_code = [files('machine_code.py'), kernel_store]
test('kernel descriptions', python, args: machine_code, env: kernel_env,
  depends: embedded_target, suite: 'intel', timeout: 300)
test('machine code', python, env: kernel_env, depends: embedded_target, suite: 'intel', timeout: 600,
  args: intel_tools != '' ? [machine_code, '--ocloc', current_ocloc]
    : ['-c', 'print("the disassembler needs -Dintel_tools"); exit(77)'])
test('kernel build', python, env: kernel_env, suite: 'intel', timeout: 300,
  args: [files('test_kernel_build.py'), ocloc.found() ? ocloc.full_path() : '', current_ocloc])
