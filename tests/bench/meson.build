test('compare', python, args: files('test_compare.py'), suite: 'bench',
  env: {'PYTHONDONTWRITEBYTECODE': '1'}, timeout: 300)

foreach name : ['host_cost', 'first_call']
  program = executable(name, name + '.c', dependencies: [intel_driver_dep, zefill_dep, m_dep])
  if mock_absence != ''
    benchmark(name, python, args: ['-c', f'print("@mock_absence@"); exit(77)'], suite: 'bench')
    continue
  endif
  foreach model : mock_models
    benchmark(f'@name@ as @model@', on_mock, args: [model, program, model], depends: mock_xe,
      suite: 'bench', timeout: 300)
  endforeach
endforeach
