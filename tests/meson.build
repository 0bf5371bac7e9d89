if features['tests'].disabled()
  subdir_done()
endif
subdir('virtual')

cmocka_dep = dependency('cmocka', required: features['tests'])
if not cmocka_dep.found()
  subdir_done()
endif

subdir('support')
subdir('unit')
if is_windows
  subdir('conformance')
  subdir('windows')
  subdir_done()
endif
subdir('emulator')
subdir('conformance')
subdir('intel')
subdir('dpas')
subdir('cli')
subdir('adoption')
subdir('fuzz')
subdir('bench')
subdir('sycl')
