# The library embeds the modules of a store: this folder, or one that the build compiles.
kernel_script = [python, '-B', files('../scripts/kernels/build.py')]
kernel_script_files = files('../kernels/list.h')
foreach name : ['build', 'downgrade', 'embed', 'indirect', 'modules', 'ocloc', 'store']
  kernel_script_files += files(f'../scripts/kernels/@name@.py')
endforeach

compile_kernels = get_option('compile_kernels').enabled()
intel_tools = get_option('intel_tools')
target_args = get_option('native').disabled() ? ['--no-native'] : ['--targets', get_option('targets')]

# Some tests and examples compile kernels of their own with this one.
ocloc = find_program('ocloc', required: compile_kernels and intel_tools == '')

if compile_kernels
  kernel_ocloc = intel_tools == '' ? ocloc : find_program(intel_tools / 'wrappers/ocloc')
  compiler_args = ['--ocloc', kernel_ocloc.full_path(), target_args]
  kernel_store = meson.current_build_dir()
  kernel_manifest = custom_target('kernels', output: 'manifest.txt', depfile: 'manifest.d',
    command: [
      kernel_script, 'compile', '--store', kernel_store, compiler_args, '--new-compiler',
      '--output', '@DEPFILE@',
    ],
    depend_files: kernel_script_files,
  )
  listing = run_command(kernel_script, 'targets', compiler_args, check: false)
  target_args = []
else
  kernel_store = meson.current_source_dir()
  kernel_manifest = files('manifest.txt')
  listing = run_command(kernel_script, 'targets', target_args, check: false)
endif
if listing.returncode() != 0
  error(listing.stderr().strip())
endif

# The IP versions of the GPUs that get native binaries, and all of their names.
native_versions = []
native_targets = []
first_names = []
foreach line : listing.stdout().split()
  fields = line.split(',')
  native_versions += fields[0]
  native_targets += fields
  first_names += fields[1]
endforeach

embedded_target = custom_target('embedded', input: kernel_manifest,
  output: 'embedded.c',
  command: [
    kernel_script, 'embed', '--store', kernel_store, target_args,
    '--families', get_option('families'), '--output', '@OUTPUT@',
  ],
  depend_files: kernel_script_files,
)

if features['tests'].allowed()
  test('spirv-is-current', python, args: ['-B', kernel_script[2], 'check'], suite: 'unit')
endif

summary({
  'Compiled': compile_kernels ? 'by ' + kernel_ocloc.full_path() : 'already, in spirv/',
  'Native binaries': first_names.length() > 0 ? ' '.join(first_names) : 'none',
}, section: 'Kernels')
