# The suite 'interface' is the quick part: the adapters, the headers and the exported symbols.
quick_suites = ['adoption', 'interface']
adapter_deps = [zefill_dep, cmocka_dep]
adapter_args = ['-Wno-unused-parameter']
adapter_tests = {'dlpack': 'libdlpack-dev', 'dnnl2': 'libdnnl-dev', 'dnnl3': '-Druntimes=DIR'}
adapter_programs = {}
dnnl_includes = []

if cc.has_header('dlpack/dlpack.h')
  adapter_programs += {'dlpack': executable('test_dlpack', 'test_dlpack.c',
    c_args: adapter_args, dependencies: adapter_deps)}
endif

system_dnnl = cc.find_library('dnnl', has_headers: 'oneapi/dnnl/dnnl.h', required: false)
if system_dnnl.found()
  name = 'dnnl' + cc.get_define('DNNL_VERSION_MAJOR', prefix: '#include <oneapi/dnnl/dnnl.h>')
  adapter_programs += {name: executable('test_dnnl_system', 'test_dnnl.c',
    c_args: adapter_args, dependencies: [adapter_deps, system_dnnl])}
  dnnl_includes += ''
endif

if get_option('runtimes') != ''
  dnnl3 = get_option('runtimes') / 'onednn'
  adapter_programs += {'dnnl3': executable('test_dnnl3', 'test_dnnl.c',
    c_args: [adapter_args, '-isystem', dnnl3 / 'include'],
    dependencies: [adapter_deps, cc.find_library('dnnl', dirs: dnnl3 / 'lib')],
    # It needs the newer libstdc++ beside it, which must win over the one that the loader asks for.
    link_args: ['-Wl,--disable-new-dtags', '-Wl,--allow-shlib-undefined'])}
  dnnl_includes += '-isystem "@0@/include"'.format(dnnl3)
endif

foreach name, needs : adapter_tests
  if name in adapter_programs
    test(name, adapter_programs[name], suite: quick_suites, timeout: 300)
  else
    test(name, python, args: ['-c', f'print("needs @needs@"); exit(77)'], suite: quick_suites)
  endif
endforeach

interface_env = {
  'COMPILER': ' '.join(cc.cmd_array()),
  'INCLUDES': '-isystem "@0@"'.format(level_zero_dep.get_variable('includedir')),
  'SHARED_ZSTD': get_option('shared_zstd') ? 'libzstd.so.1' : '',
  'INCLUDES_dlpack': 'dlpack' in adapter_programs ? '' : 'absent',
  'INCLUDES_dnnl': dnnl_includes.length() > 0 ? ';'.join(dnnl_includes) : 'absent',
}
if get_option('default_library') == 'both'
  libraries = {'SHARED': zefill_lib.get_shared_lib(), 'STATIC': zefill_lib.get_static_lib()}
else
  libraries = {get_option('default_library').to_upper(): zefill_lib}
endif
interface_needs = []
foreach kind, built : libraries
  interface_env += {kind: built.full_path()}
  interface_needs += built
endforeach
test('interface', python, args: files('test_interface.py'), env: interface_env,
  depends: interface_needs, suite: quick_suites, timeout: 300)
test('abi', python, args: files('test_abi.py'), suite: quick_suites, timeout: 300)

# The client on the build tree, which tells a fault of a route from a fault of the library.
adoption_client = executable('client', 'client/client.c', dependencies: zefill_dep)
written_for_0_2 = executable('written_for_0_2', 'written_for_0_2.c',
  c_args: '-Wno-missing-field-initializers', dependencies: zefill_dep)
if emulator_found
  test('written for 0.2', written_for_0_2, env: test_devices['pocl'], depends: emulator_lib,
    suite: 'adoption', timeout: 300)
  test('client', adoption_client, env: test_devices['pocl'], depends: emulator_lib,
    suite: 'adoption', timeout: 300)
endif

foreach route : ['Tarball', 'Debian', 'Subproject', 'Wraps']
  if emulator_found
    test(route.to_lower(), python, args: [files('test_routes.py'), route],
      env: test_devices['pocl'], depends: emulator_lib, suite: 'adoption', timeout: 900)
  else
    test(route.to_lower(), python, args: ['-c', 'print("needs the emulator"); exit(77)'],
      suite: 'adoption')
  endif
endforeach

embedding_env = {
  'BUILD': meson.project_build_root(),
  'VIRTUAL_ABSENCE': virtual_absence,
  'EMBEDS_BY_DEFAULT': (not compile_kernels and target_args == ['--targets', []]).to_string(),
}
foreach name : ['Example', 'Subdirectory', 'Options']
  if emulator_found and system_dnnl.found() and 'SHARED' in libraries
    test('CMake ' + name.to_lower(), python, args: [files('test_embedding.py'), name],
      env: test_devices['pocl'] + embedding_env, suite: 'adoption', timeout: 900,
      depends: [emulator_lib, pinned_values, get_variable('virtual_gpu', [])])
  else
    test('CMake ' + name.to_lower(), python, suite: 'adoption',
      args: ['-c', 'print("needs the emulator, oneDNN and the shared library"); exit(77)'])
  endif
endforeach
