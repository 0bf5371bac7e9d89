# Each script skips, with the reason, unless the environment names the programs that it needs.
dpas_env = {}
dpas_depends = []
if cli_found and dpas_found
  dpas_env += {'ZEFILL': zefill_cli.full_path()}
  dpas_depends += zefill_cli
endif
foreach name : ['ocloc', 'iga64', 'spirv-as', 'spirv-dis', 'spirv-val']
  program = find_program(name, required: false)
  if program.found()
    dpas_env += {name.underscorify().to_upper(): program.full_path()}
  endif
endforeach

dpas_runs = {
  'command': ['command', {}],
  'native code': ['native', {'PYTHONPATH': meson.current_source_dir() / '../intel'}],
}
dpas_products = executable('products', 'products.c', dependencies: [support_device_dep, zefill_dep])
if 'subgroups' in test_devices
  dpas_depends += [dpas_products, emulator_lib]
  foreach name : ['subgroups', 'pocl7']
    env = test_devices[name] + {'PRODUCTS': dpas_products.full_path()}
    dpas_runs += {'products on ' + name: ['products', env]}
  endforeach
else
  dpas_runs += {'products': ['products', {}]}
endif

dpas_runs += {'machine code on the virtual GPU': ['virtual', {'PRODUCTS': dpas_products.full_path()}]}
if virtual_absence == ''
  dpas_depends += [dpas_products, virtual_gpu]
  dpas_env += {'ON_VIRTUAL': on_virtual.full_path()}
endif

foreach name, run : dpas_runs
  test(name, python, args: ['-B', files('test_@0@.py'.format(run[0]))], suite: 'dpas',
    env: dpas_env + run[1], depends: dpas_depends, timeout: 300)
endforeach
