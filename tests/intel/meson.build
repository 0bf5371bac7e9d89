# Intel's driver in capture mode. Use it with zefill_dep, or with another build of the library.
capture_args = [
  '-DNATIVE_VERSIONS="@0@"'.format(' '.join(native_versions)),
  '-Wno-unused-parameter', '-Wno-missing-field-initializers',
]
capture_dep = declare_dependency(
  link_with: static_library('capture', 'capture.c',
    c_args: capture_args, dependencies: support_device_dep),
  compile_args: capture_args,
  include_directories: '.',
  dependencies: support_device_dep,
)
intel_deps = [capture_dep, cc.find_library('dl', required: false)]

intel_driver = executable('test_driver', 'test_driver.c', 'operations.c', 'spy.c',
  include_directories: zefill_private_include, dependencies: [intel_deps, zefill_dep])
# Alder Lake reports 0 execution units, and no build has a binary for Ice Lake.
foreach model : ['tiger-lake', 'alder-lake', 'dg1', 'arc-a770', 'arc-a380', 'pvc', 'ice-lake']
  test('driver as ' + model, intel_driver, args: model, suite: 'intel', timeout: 300)
endforeach

# The library as -Dnative=disabled builds it.
portable_sources = [custom_target(input: kernel_manifest, output: ['portable.c', 'portable.bin'],
  command: [kernel_script, 'embed', '--store', kernel_store, '--no-native', '--output', '@OUTPUT0@'],
  depend_files: kernel_script_files,
)[0]]
foreach source : zefill_sources
  portable_sources += source in embedded_sources ? [] : [source]
endforeach
portable_lib = static_library('portable', portable_sources,
  include_directories: zefill_private_include, c_args: zefill_c_args,
  dependencies: [level_zero_dep, zstd_dep])

intel_cache = executable('test_cache', 'test_cache.c', 'spy.c',
  link_with: portable_lib, dependencies: [intel_deps, m_dep])
# The second GPU exports the blob that the first must not run.
foreach model, other : {'arc-a770': 'arc-a380', 'pvc': 'tiger-lake'}
  test('cache as ' + model, intel_cache, args: [model, other], suite: 'intel', timeout: 300)
endforeach
