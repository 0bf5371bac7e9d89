# For this suite and the example:
#   sycl_found             whether DPC++ from scripts/setup-runtimes can run programs here
#   sycl_compile           with sycl_link, commands for custom_target: Meson does not know DPC++
#   sycl_envs              adapter -> environment that runs a program on the emulator
#   sycl_runner            runs a custom target, which Meson 1.0 does not take as a test's program
dpcpp = get_option('runtimes') / 'sycl'
sycl_found = (emulator_found and get_option('runtimes') != '' and import('fs').is_dir(dpcpp)
  and get_option('default_library') != 'static' and get_option('b_sanitize') == 'none')
if not sycl_found
  test('sycl', python, suite: 'sycl', args: ['-c',
    'print("needs -Druntimes=DIR, the emulator, the shared library and no sanitizer"); exit(77)'])
  subdir_done()
endif

loader_folder = get_option('runtimes') / 'loader/lib'
icpx = [dpcpp / 'bin/icpx', '-fsycl', '--gcc-toolchain=/usr']
sycl_headers = files(
  '../../include/zefill/sycl.hpp', '../../include/zefill/sycl_launcher.hpp',
  '../../include/zefill/zefill.h',
)
sycl_compile = [
  icpx, '-O2', '-Wall', '-Wextra', '-Wshadow', '-Wno-missing-field-initializers',
  get_option('werror') ? '-Werror' : [],
  '-I', meson.project_source_root() / 'include',
  '-idirafter', level_zero_dep.get_variable('includedir'),
  '-c', '@INPUT@', '-o', '@OUTPUT@',
]
sycl_link = [
  icpx, '@INPUT@', '-o', '@OUTPUT@',
  get_option('default_library') == 'both' ? zefill_lib.get_shared_lib() : zefill_lib,
  loader_folder / 'libze_loader.so.1', '-Wl,-rpath,' + import('fs').parent(zefill_lib.full_path()),
]

sycl_runner = find_program('env')
sycl_envs = {}
foreach adapter, is_v2 : {'legacy': '0', 'v2': '1'}
  sycl_envs += {adapter: on_emulator + {
    'UR_LOADER_USE_LEVEL_ZERO_V2': is_v2,
    # SYCL hides a device whose vendor id is 0. One test needs a queue of another back end.
    'SYCL_DEVICE_ALLOWLIST': 'BackendName:level_zero|BackendName:opencl',
    'OCL_ICD_VENDORS': dpcpp / 'etc/OpenCL/vendors',
    'LD_LIBRARY_PATH': loader_folder + ':' + dpcpp / 'lib',
  }}
endforeach

# So that test_header can tell whether it has left out one of the library's calls.
exports = import('fs').read('../adoption/exports.txt').split()
define_exports = '-DEXPORTS(each)=each(@0@)'.format(') each('.join(exports))

sycl_programs = {}
foreach name : ['test_features', 'test_header', 'test_migration', 'test_porting', 'cost']
  sycl_programs += {name: custom_target(output: name, command: sycl_link,
    input: custom_target(input: name + '.cpp', output: name + '.o',
      command: [sycl_compile, '-std=c++20', define_exports],
      depend_files: [sycl_headers, 'harness.hpp', 'native.hpp']))}
endforeach

foreach adapter, env : sycl_envs
  test('SYCL features, ' + adapter, sycl_runner, args: sycl_programs['test_features'], suite: 'sycl',
    env: env + awkward_order, depends: emulator_lib, timeout: 300)
  test('SYCL header, ' + adapter, sycl_runner, args: sycl_programs['test_header'], suite: 'sycl',
    env: env + awkward_order + {'ZEFILL_EMULATOR_DEVICES': '2'}, depends: emulator_lib, timeout: 600)
  benchmark('SYCL cost, ' + adapter, sycl_runner, args: sycl_programs['cost'], suite: 'sycl', env: env,
    depends: emulator_lib, timeout: 300)
endforeach
test('SYCL porting', sycl_runner, args: sycl_programs['test_porting'], suite: 'sycl',
  env: sycl_envs['v2'] + awkward_order, depends: emulator_lib, timeout: 300)

if virtual_absence != '' or intel_tools == ''
  test('SYCL on the virtual GPU', python, suite: 'sycl',
    args: ['-c', 'print("needs -Dintel_tools"); exit(77)'])
  subdir_done()
endif
foreach adapter, env : sycl_envs
  foreach name : ['test_features', 'test_header', 'test_migration', 'test_porting']
    test(f'SYCL @name@ on the virtual GPU, @adapter@', on_virtual, suite: 'sycl',
      args: ['arc-b580', sycl_programs[name]], env: env + {'LD_LIBRARY_PATH': dpcpp / 'lib'},
      depends: virtual_gpu, timeout: 300)
  endforeach
endforeach
