# name -> the prefix that oneDNN is installed in
onednn_prefixes = {'system': '/usr'}
if get_option('runtimes') != ''
  onednn_prefixes += {'current': get_option('runtimes') / 'onednn'}
endif

foreach name, prefix : onednn_prefixes
  header = prefix / 'include/oneapi/dnnl/dnnl_types.h'
  if not import('fs').exists(header)
    test(name + ' oneDNN', python, suite: 'conformance',
      args: ['-c', 'print("oneDNN is not installed in @0@"); exit(77)'.format(prefix)])
    continue
  endif

  is_system = name == 'system'
  tag_list = custom_target(name + '_tags.inc', input: header, output: name + '_tags.inc',
    command: [python, files('list_tags.py'), '@INPUT@', '@OUTPUT@'])
  oracle = executable('zefill-onednn-' + name, 'main.c', 'oracle.c', tag_list,
    c_args: conformance_args + ['-DTAG_LIST="@0@_tags.inc"'.format(name)],
    include_directories: is_system ? [] : include_directories(prefix / 'include', is_system: true),
    dependencies: [
      zefill_dep, support_device_dep, cc.find_library('dnnl', dirs: is_system ? [] : prefix / 'lib'),
    ],
  )
  # oneDNN's threads would spin against the emulator's.
  env = test_devices['pocl'] + {'OMP_NUM_THREADS': '1'}
  if not is_system
    # It brings a newer libstdc++.
    env += {'LD_LIBRARY_PATH': prefix / 'lib'}
  endif
  test(name + ' oneDNN', oracle, suite: 'conformance', env: env, depends: emulator_lib, timeout: 300)
endforeach
