test('compare', python, args: files('test_compare.py'), suite: 'bench',
  env: {'PYTHONDONTWRITEBYTECODE': '1'}, timeout: 300)
