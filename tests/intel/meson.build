# For a program on the virtual GPU. Use it with zefill_dep, or with another build of the library.
intel_driver_dep = declare_dependency(
  sources: 'driver.c',
  compile_args: ['-DNATIVE_VERSIONS="@0@"'.format(' '.join(native_versions)), '-Wno-unused-parameter'],
  include_directories: '.',
  dependencies: [virtual_models_dep, support_device_dep, cc.find_library('dl', required: false)],
)
drivers_places = {'ZEFILL_VIRTUAL_PLACES': 'driver'}

# The library as -Dnative=disabled builds it.
portable_binaries = custom_target(input: kernel_manifest, output: 'portable.c',
  command: [kernel_script, 'embed', '--store', kernel_store, '--no-native', '--output', '@OUTPUT@'],
  depend_files: kernel_script_files,
)

driver_test = executable('test_driver', 'test_driver.c', 'spy.c',
  dependencies: [intel_driver_dep, zefill_dep])
cache_test = executable('test_cache', 'test_cache.c', 'spy.c', zefill_sources, portable_binaries,
  c_args: [zefill_c_args, '-DBLOB_OF_0_1="@0@"'.format(meson.current_source_dir() / 'cache-0.1.bin')],
  include_directories: zefill_private_include, dependencies: [intel_driver_dep, m_dep, zefill_private_deps])

workload = executable('zefill-workload', 'work.c', 'workload.c', problem_sources,
  dependencies: [zefill_dep, support_device_dep])
run_kernel = executable('zefill-run-kernel', 'run_kernel.c', dependencies: [zefill_dep, support_device_dep])

# Runs the conformance suite, and checks what it covered: one GPU of each generation.
suite_models = ['tiger-lake', 'arc-a770', 'pvc', 'meteor-lake', 'arc-b580', 'panther-lake']
driver_models = suite_models + [
  'alder-lake-n', 'dg1', 'arc-g12', 'pvc-two-tiles', 'pvc-vg', 'arrow-lake-h', 'arc-b570',
  'lunar-lake', 'nova-lake-p', 'crescent-island',
]
# What driver 22.43 can run. The system's driver is taken to be no newer.
old_models = ['tiger-lake', 'arc-a770', 'alder-lake-n', 'arc-g12']
on_system_driver = {'ZEFILL_VIRTUAL_DRIVER': 'system'}
current_ocloc = intel_tools == '' ? '' : intel_tools / 'wrappers/ocloc'
skip_script = 'import sys; print(sys.argv[1]); exit(77)'

if virtual_absence == ''
  virtual_needs = [virtual_gpu, conformance, run_kernel, workload]
  foreach model : driver_models
    if intel_tools == '' and model not in old_models
      test(model, python, args: ['-c', skip_script, 'it needs -Dintel_tools'], suite: 'virtual')
      continue
    endif
    test('driver as ' + model, on_virtual, args: [model, driver_test], env: drivers_places,
      depends: virtual_gpu, suite: 'virtual', timeout: 300)
    if model in suite_models
      test('conformance as ' + model, python, suite: 'virtual', timeout: 900, depends: virtual_needs,
        args: (native_versions.length() > 1 and not compile_kernels
          ? [files('../../scripts/virtual-suite'), '--no-build', '--build', meson.project_build_root(), model]
          : ['-c', skip_script, 'it needs the native binaries of spirv/']))
    endif
  endforeach
  # The second GPU exports the blob that the first must not run.
  test('cache', on_virtual, args: ['arc-a770', cache_test, 'arc-g12'], depends: virtual_gpu,
    suite: 'virtual', timeout: 300)
  guards = ['-B', files('test_guards.py'), meson.project_build_root()]
  if intel_tools != ''
    guards += [current_ocloc, 'tiger-lake', 'arc-a770', 'pvc', 'arc-b580']
  elif ocloc.found()
    guards += [ocloc.full_path(), 'tiger-lake', 'arc-a770']
  else
    guards = ['-c', skip_script, 'ocloc is needed to compile the test kernels']
  endif
  test('guards', python, args: guards, suite: 'virtual', depends: virtual_needs, timeout: 300)
else
  test('virtual GPU', python, args: ['-c', skip_script, virtual_absence], suite: 'virtual')
endif

if virtual_absence == '' and intel_tools != ''
  # Users of Xe2 and later have direct submission, as above. These have other ways to submit.
  some_groups = ['--hardware', 'flat', 'batches', 'models', 'lists', 'memories']
  test('two tiles', on_virtual, args: ['pvc-two-tiles', conformance, some_groups],
    env: {'ZE_FLAT_DEVICE_HIERARCHY': 'COMPOSITE'}, depends: virtual_gpu, suite: 'virtual', timeout: 600)
  foreach model : has_system_driver ? old_models : []
    test('system driver as ' + model, on_virtual, args: [model, driver_test],
      env: on_system_driver + drivers_places, depends: virtual_gpu, suite: 'virtual', timeout: 300)
    if model in suite_models
      test('conformance under the system driver as ' + model, on_virtual,
        args: [model, conformance, '--hardware'], env: on_system_driver, depends: virtual_gpu,
        suite: 'virtual', timeout: 900)
    endif
  endforeach
  test('system driver, cache', on_virtual, args: ['arc-a770', cache_test, 'arc-g12'],
    env: on_system_driver, depends: virtual_gpu, suite: 'virtual', timeout: 300)
endif
if virtual_absence == '' and intel_tools != '' and native_versions.length() > 1 and not compile_kernels
  counts = [files('../../scripts/intel-counts'), '--no-build', '--build', meson.project_build_root()]
  test('counts within their limits', python, args: counts, depends: [virtual_gpu, workload],
    suite: 'virtual', timeout: 900)
  test('workload and survey', python, suite: 'virtual', depends: [virtual_gpu, workload], timeout: 300,
    args: ['-B', files('test_workload.py'), meson.project_build_root()])
else
  foreach name : ['counts within their limits', 'workload and survey']
    test(name, python, suite: 'virtual',
      args: ['-c', skip_script, 'it needs the virtual GPU, -Dintel_tools and the native binaries of spirv/'])
  endforeach
endif
test('cost model', python, args: ['-B', files('test_costs.py')], suite: 'intel')
kernel_env = {
  'PYTHONPATH': meson.project_source_root() / 'scripts/kernels', 'PYTHONDONTWRITEBYTECODE': '1',
}
machine_code = [files('machine_code.py'), kernel_store]
test('kernel descriptions', python, args: machine_code, env: kernel_env,
  depends: embedded_target, suite: 'intel', timeout: 300)
test('machine code', python, env: kernel_env, depends: embedded_target, suite: 'intel', timeout: 600,
  args: intel_tools != '' ? [machine_code, '--ocloc', current_ocloc]
    : ['-c', 'print("the disassembler needs -Dintel_tools"); exit(77)'])
test('kernel build', python, env: kernel_env, suite: 'intel', timeout: 300,
  args: [files('test_kernel_build.py'), ocloc.found() ? ocloc.full_path() : '', current_ocloc])
