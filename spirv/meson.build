# How each module of kernels/list.h is compiled. The keys, all optional:
#   source   its file in kernels/, by default NAME.cl
#   defines  macros, as 'A=1'
#   options  further options for the native binaries
#   simd16   true if its kernels spill at SIMD 32, which the compiler picks where there is no SIMD 8
#   needs    features that a target must have to get a native binary; see features() in ocloc.py
modules = {
  'fill': {'source': 'flat/fill.cl'},
  'fill_block': {'source': 'flat/fill_block.cl'},
  'tensor': {'source': 'tensor/tensor.cl'},
  'tensor_block': {'source': 'tensor/tensor_block.cl'},
  'random': {'source': 'random/random.cl'},
  'random_tensor': {'source': 'random/random_tensor.cl', 'simd16': true},
}

# The launch modes.
foreach registers : [128, 256]
  foreach dpas : [0, 8, 16]
    foreach simd : dpas == 16 ? [16, 32] : [8, 16, 32]
      name = f'zero_simd@simd@_grf@registers@_dpas@dpas@'
      modules += {name: {
        'source': 'flat/zero_mode.cl',
        'defines': [f'NAME=@name@', f'SIMD=@simd@', f'DPAS=@dpas@'],
        'options': f'-cl-intel-@registers@-GRF-per-thread',
        'needs': [f'simd@simd@', f'grf@registers@', f'dpas@dpas@'],
      }}
    endforeach
  endforeach
endforeach

compile_kernels = get_option('compile_kernels')
native = get_option('native')
ocloc = find_program('ocloc', required: compile_kernels.enabled() or native.enabled())
spirv_val = find_program('spirv-val', required: compile_kernels.enabled())
compile_kernels = compile_kernels.allowed() and ocloc.found() and spirv_val.found()
build_script = ['-B', files('build.py')]
build_step = [python, build_script]

native_targets = []
native_versions = []
target_features = {}
if native.allowed() and ocloc.found()
  foreach line : run_command(
    build_step, 'targets', '--ocloc', ocloc, '--names', get_option('targets'), check: true,
  ).stdout().split()
    fields = line.split(',')
    native_targets += fields[0]
    native_versions += fields[1]
    target_features += {fields[0]: fields}
  endforeach
endif

module_spirv = {}
module_native = {}
embedded_sources = []
manifest_args = []
foreach name, module : modules
  source = module.get('source', name + '.cl')
  defines = module.get('defines', [])
  if not compile_kernels
    spirv = files(name + '.spv')
  else
    spirv = custom_target(name + '.spv',
      input: '..' / 'kernels' / source, output: name + '.spv', depfile: name + '.spv.d',
      depend_files: files('downgrade.py', 'ocloc.py'),
      command: [
        build_step, 'spirv', '--ocloc', ocloc, '--spirv-val', spirv_val, '--source', '@INPUT@',
        '--defines', ' '.join(defines), '--output', '@OUTPUT@',
      ],
    )
  endif
  module_spirv += {name: spirv}
  manifest_args += ['--module', name, source, ' '.join(defines), spirv]

  groups = {}
  foreach target : native_targets
    suits = true
    foreach need : module.get('needs', [])
      suits = suits and need in target_features[target]
    endforeach
    options = module.get('options', '')
    if module.get('simd16', false) and 'simd8' not in target_features[target]
      options += ' -igc_opts \'ForceOCLSIMDWidth=16\''
    endif
    if suits
      groups += {options: groups.get(options, []) + [target]}
    endif
  endforeach
  compile_args = []
  foreach options, devices : groups
    compile_args += ['--compile', ','.join(devices) + ' ' + options]
  endforeach

  embed_args = ['--name', name, '--spirv', spirv]
  if compile_args.length() > 0
    module_native += {name: custom_target(name + '.bin',
      input: spirv, output: name + '.bin', depend_files: 'ocloc.py',
      command: [
        build_step, 'native', '--ocloc', ocloc, '--source', '@INPUT@', compile_args,
        '--output', '@OUTPUT@',
      ],
    )}
    embed_args += ['--native', module_native[name]]
    # A new ocloc knows so many targets that the library would pass 10 MB. Unpacking costs a load
    # about a millisecond, which smaller builds are spared.
    embed_args += native_targets.length() > 12 ? ['--pack'] : []
  endif
  embedded_sources += custom_target(name + '.c',
    output: name + '.c', depend_files: 'embed.py',
    command: [build_step, 'embed', embed_args, '--output', '@OUTPUT@'],
  )
endforeach

if compile_kernels
  run_target('refresh-spirv', command: [build_step, 'refresh', manifest_args])
endif
if features['tests'].allowed()
  test('spirv-is-current', python, args: [build_script, 'check', manifest_args], suite: 'unit')
endif

summary({
  'SPIR-V': compile_kernels ? 'compiled from kernels/' : 'committed in spirv/',
  'Native binaries': native_targets.length() > 0 ? ' '.join(native_targets) : 'none',
}, section: 'Kernels')
