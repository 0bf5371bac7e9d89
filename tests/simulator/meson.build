test('the planted faults fit the kernels', python,
  args: [files('../../scripts/plant-faults'), '--check'], suite: 'simulator')

# Debian 12's iga64 decodes up to Meteor Lake. The one in -Dintel_tools decodes every GPU.
disassembler = find_program(intel_tools == '' ? 'iga64' : intel_tools / 'wrappers/iga64',
  required: intel_tools != '')
if not disassembler.found() or host_machine.system() != 'linux'
  test('simulator', python, suite: 'simulator',
    args: ['-c', 'print("the simulator needs Linux and iga64"); exit(77)'])
  subdir_done()
endif

simulator_lib = shared_module('ze_simulator',
  'backend.c', 'code.c', 'counts.c', 'gpus.c', 'launch.c', 'module.c', 'zeinfo.c',
  'decode/cache.c', 'decode/instruction.c', 'decode/message.c', 'decode/operand.c', 'decode/ports.c',
  'execute/dwords.c', 'execute/integer.c', 'execute/lanes.c', 'execute/qwords.c',
  'execute/real.c', 'execute/send.c', 'execute/thread.c',
  c_args: [
    '-DDISASSEMBLER="@0@"'.format(disassembler.full_path()),
    '-DLISTINGS_FOLDER="@0@"'.format(meson.current_build_dir() / 'listings'),
    # Kernels choose their rounding mode, and a mul and an add must round twice.
    '-frounding-math', '-ffp-contract=off', '-fno-math-errno',
    # It is never installed, and the suite's time follows the width of the host's vectors.
    cc.get_supported_arguments('-march=native', '-Wno-psabi'),
  ],
  override_options: 'optimization=3',
  gnu_symbol_visibility: 'hidden',
  dependencies: [emulator_driver_dep, m_dep],
)

simulator_programs = [
  executable('zefill-workload', 'workload.c', dependencies: [zefill_dep, support_device_dep]),
  executable('zefill-run-kernel', 'run_kernel.c', dependencies: [zefill_dep, support_device_dep]),
]
alias_target('simulator', simulator_lib, simulator_programs)

if ocloc.found()
  test('guards', python, args: ['-B', files('test_guards.py'), meson.project_build_root(), ocloc.full_path()],
    suite: 'simulator', depends: [simulator_lib, simulator_programs], timeout: 120)
else
  test('guards', python, suite: 'simulator',
    args: ['-c', 'print("ocloc is needed to compile the test kernels"); exit(77)'])
endif

generations = {
  'tgl': '12.0.0', 'a770': '12.55.8', 'pvc': '12.60.7', 'mtl': '12.71.4',
  'b580': '20.1.0', 'ptl': '30.0.4',
}
foreach gpu, version : generations
  absence = ''
  if version not in native_versions
    absence = 'this build has no native binary for that GPU'
  elif intel_tools == '' and version.version_compare('>= 20')
    absence = 'decoding Xe2 and Xe3 needs -Dintel_tools; see scripts/kernels/fetch-tools'
  endif
  simulate = [files('../../scripts/simulate'), '--no-build', '--build', meson.project_build_root()]
  test('conformance on ' + gpu, python,
    args: absence == '' ? [simulate, '--gpu', gpu] : ['-c', f'print("@absence@"); exit(77)'],
    suite: 'simulator', depends: [simulator_lib, conformance], timeout: 900)
endforeach
