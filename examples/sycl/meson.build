# In your own project: icpx -fsycl main.cpp $(pkg-config --cflags --libs zefill)
if not get_variable('sycl_found', false)
  test('sycl', python, suite: 'examples',
    args: ['-c', 'print("needs the tests, and DPC++ from -Druntimes=DIR"); exit(77)'])
  subdir_done()
endif

sycl_example = custom_target(output: 'layer', command: sycl_link,
  input: custom_target(input: 'main.cpp', output: 'main.o', command: sycl_compile,
    depend_files: sycl_headers))
foreach adapter, env : sycl_envs
  test('sycl, ' + adapter, sycl_runner, args: sycl_example, suite: 'examples',
    env: env + awkward_order, depends: emulator_lib, timeout: 300)
endforeach
