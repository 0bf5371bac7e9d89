test('compare', python, args: files('test_compare.py'), suite: 'bench',
  env: {'PYTHONDONTWRITEBYTECODE': '1'}, timeout: 300)

foreach name : ['host_cost', 'first_call']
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
