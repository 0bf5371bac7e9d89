# One kernel in three forms: for matrix engines of width 8 and 16, and lowered for GPUs with none.
# In your own project, the two tools are find_program('ocloc') and find_program('zefill').
if not (ocloc.found() and cli_found and dpas_found and meson.can_run_host_binaries())
  test('int8_matmul', python, suite: 'examples',
    args: ['-c', 'print("needs ocloc, and the zefill command with SPIRV-Tools"); exit(77)'])
  subdir_done()
endif

# Installed, this is dependency('zefill').get_variable('includedir').
matmul_includedir = meson.project_source_root() / 'include'
matmul_spirv = {}
foreach width, device : {'8': 'acm-g10', '16': 'pvc'}
  matmul_spirv += {width: custom_target(
    input: 'matmul.cl',
    output: 'matmul-@0@.spv'.format(width),
    command: [
      ocloc, 'compile', '-q', '-spv_only', '-file', '@INPUT@', '-device', device,
      '-options', '-DWIDTH=@0@ -I "@1@"'.format(width, matmul_includedir),
      '-out_dir', '@OUTDIR@', '-output', 'matmul-' + width, '-output_no_suffix',
    ],
  )}
endforeach

matmul_lowered = custom_target(
  input: matmul_spirv['16'],
  output: 'matmul-dp4a.spv',
  command: [zefill_cli, 'lower-dpas', '@INPUT@', '-o', '@OUTPUT@'],
)

int8_matmul = executable('int8_matmul', 'main.c',
  matmul_spirv['8'], matmul_spirv['16'], matmul_lowered,
  c_args: '-DKERNEL_FOLDER="@0@"'.format(meson.current_build_dir()),
  dependencies: [zefill_dep, level_zero_dep],
)

# It skips on a device without sub-groups.
matmul_devices = get_variable('test_devices', {})
if matmul_devices != {}
  test('int8_matmul', int8_matmul, suite: 'examples', depends: emulator_lib, timeout: 300,
    env: matmul_devices.get('subgroups', matmul_devices['pocl']) + awkward_order)
endif
foreach model : get_variable('virtual_absence', 'no tests') == '' ? ['tiger-lake', 'arc-a770'] : []
  test('int8_matmul as ' + model, on_virtual, args: [model, int8_matmul], depends: virtual_gpu,
    suite: 'examples', timeout: 300)
endforeach
