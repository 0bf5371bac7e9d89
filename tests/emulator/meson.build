# For every suite:
#   test_devices  name -> environment that runs a program on the emulator with that OpenCL runtime
#   loader_envs   name -> environment that does so under a loader's validation layer
# Both are empty without the emulator. A test that uses them depends on emulator_lib.
test_devices = {}
loader_envs = {}

# Add this for a test that calls Level Zero from several threads at once. The lifetime checker of
# loader 1.33 is not thread-safe: it loses handles, or crashes.
with_threads = {'ZE_ENABLE_HANDLE_LIFETIME': '0'}

# Add this to run commands in the most awkward order that Level Zero allows.
awkward_order = {'ZEFILL_EMULATOR_AWKWARD': '1'}

if not emulator_found
  subdir_done()
endif

runtimes = get_option('runtimes')
on_emulator = {
  'ZE_ENABLE_ALT_DRIVERS': emulator_lib.full_path(),
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
}
validation = {'ZE_ENABLE_VALIDATION_LAYER': '1', 'ZE_ENABLE_PARAMETER_VALIDATION': '1'}

system_pocl = '/etc/OpenCL/vendors/pocl.icd'
if import('fs').exists(system_pocl)
  test_devices += {'pocl': on_emulator + {'OCL_ICD_VENDORS': system_pocl}}
else
  test_devices += {'pocl': on_emulator}
endif
loader_envs += {'system_loader': test_devices['pocl'] + validation}

if runtimes != ''
  test_devices += {
    'subgroups': on_emulator + {
      'OCL_ICD_VENDORS': runtimes / 'intel/etc/OpenCL/vendors',
      # The loader brings in libstdc++ first, and this runtime needs a newer one than Debian's.
      'LD_LIBRARY_PATH': runtimes / 'intel/lib',
      # TSan cannot see its own locks.
      'TSAN_OPTIONS': 'ignore_noninstrumented_modules=1',
    },
    'pocl7': on_emulator + {'OCL_ICD_VENDORS': runtimes / 'pocl/etc/OpenCL/vendors'},
  }
  loader_envs += {
    'current_loader': test_devices['pocl'] + validation + {
      'LD_LIBRARY_PATH': runtimes / 'loader/lib',
      'ZE_ENABLE_HANDLE_LIFETIME': '1',
      'ZEL_ENABLE_BASIC_LEAK_CHECKER': '1',
    },
  }
endif

spirv_as = find_program('spirv-as', required: false)
if not spirv_as.found()
  test('emulator', python, suite: 'emulator',
    args: ['-c', 'print("spirv-as is needed to assemble the test kernels"); exit(77)'])
  subdir_done()
endif

emulator_test_modules = []
foreach name : ['kernels', 'block_write', 'caller']
  emulator_test_modules += custom_target(input: name + '.spvasm', output: name + '.spv',
    command: [spirv_as, '--target-env', 'spv1.2', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: true)
endforeach

emulator_test_envs = test_devices + loader_envs
emulator_test_envs += {'staged': test_devices['pocl'] + {'ZEFILL_EMULATOR_STAGING': '1'}}
foreach name : ['device', 'extensions', 'kernels', 'lists', 'memory', 'order']
  program = executable('test_' + name, 'test_@0@.c'.format(name), 'client.c',
    c_args: '-Wno-unused-parameter',
    dependencies: [cmocka_dep, level_zero_dep, threads_dep, dependency('dl')])
  foreach env_name, env : emulator_test_envs
    # The validation layer of Debian 12's loader predates in-order lists, and refuses their flag.
    if env_name == 'system_loader' and name in ['extensions', 'order']
      continue
    endif
    test('@0@ on @1@'.format(name, env_name), program, suite: 'emulator',
      env: name == 'lists' ? env + with_threads : env,
      depends: [emulator_lib, emulator_test_modules], timeout: 300)
  endforeach
  # It lists sub-groups that the emulator must not offer.
  if name == 'kernels' and runtimes != ''
    test('kernels on pocl6', program, suite: 'emulator',
      env: on_emulator + {'OCL_ICD_VENDORS': runtimes / 'pocl6/etc/OpenCL/vendors'},
      depends: [emulator_lib, emulator_test_modules], timeout: 300)
  endif
endforeach

test('ptx', python, suite: 'emulator', timeout: 300,
  args: [files('test_ptx.py', '../../scripts/nvidia/spirv-to-ptx'), ocloc.found() ? ocloc.full_path() : ''])
