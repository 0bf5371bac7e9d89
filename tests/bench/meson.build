test('compare', python, args: files('test_compare.py'), suite: 'bench',
  env: {'PYTHONDONTWRITEBYTECODE': '1'}, timeout: 300)

host_cost = executable('host_cost', 'host_cost.c', dependencies: [intel_driver_dep, zefill_dep])
foreach model : ['tiger-lake', 'arc-a770', 'pvc']
  benchmark('host cost as ' + model, host_cost, args: model, suite: 'bench', timeout: 300)
endforeach
