if cli_found and emulator_found
  test('compare', python, args: ['-B', files('test_compare.py')], suite: 'bench', timeout: 300,
    env: cli_test_env, depends: [zefill_cli, emulator_lib])
else
  test('compare', python, args: ['-c', skip_script, 'it needs the command and the emulator'],
    suite: 'bench')
endif

foreach name : ['host_cost', 'first_call', 'batch_scale']
  program = executable(name, name + '.c', dependencies: [intel_driver_dep, zefill_dep, m_dep])
  if virtual_absence != ''
    benchmark(name, python, args: ['-c', f'print("@virtual_absence@"); exit(77)'], suite: 'bench')
    continue
  endif
  foreach model : driver_models
    benchmark(f'@name@ as @model@', on_virtual, args: [model, program], depends: virtual_gpu,
      env: drivers_places, suite: 'bench', timeout: 300)
  endforeach
endforeach

if get_option('default_library') != 'static'
  shared = get_option('default_library') == 'both' ? zefill_lib.get_shared_lib() : zefill_lib
  benchmark('host fill', python, args: ['-B', files('host_fill.py'), shared], suite: 'bench',
    timeout: 300)
endif
