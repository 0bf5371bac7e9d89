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

workload = executable('zefill-workload', 'workload.c', dependencies: [zefill_dep, support_device_dep])
alias_target('simulator', simulator_lib, workload)
