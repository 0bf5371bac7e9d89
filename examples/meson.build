if not features['examples'].allowed()
  subdir_done()
endif

examples = {}
foreach name : ['minimal', 'recorded_list', 'gpt2_startup', 'paged_kv_step']
  examples += {name: executable(name, name + '.c', dependencies: zefill_dep)}
endforeach

mpi_dep = dependency('mpi', language: 'c', include_type: 'system', required: false)
examples += {'mpi_shards': mpi_dep.found() ? executable('mpi_shards', 'mpi_shards.c',
  dependencies: [zefill_dep, mpi_dep]) : []}

if get_variable('test_devices', {}) != {}
  foreach name, program : examples
    test(name, python, args: [files('../tests/adoption/test_examples.py'), 'Examples.test_' + name],
      env: test_devices['pocl'] + awkward_order + {'EXAMPLES': meson.current_build_dir()},
      depends: [program, emulator_lib], suite: 'examples', timeout: 300)
  endforeach
elif is_variable('test_devices')
  test('examples', python, suite: 'examples',
    args: ['-c', 'print("the emulator is not built"); exit(77)'])
endif

foreach name : get_variable('virtual_absence', 'no tests') == '' ? ['recorded_list', 'gpt2_startup', 'paged_kv_step'] : []
  test(name + ' on the virtual GPU', on_virtual, args: ['arc-a770', examples[name]],
    depends: virtual_gpu, suite: 'examples', timeout: 300)
endforeach

subdir('int8_matmul')
subdir('sycl')
