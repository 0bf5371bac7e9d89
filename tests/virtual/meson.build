# For every suite: test(..., on_virtual, args: [GPU, PROGRAM], depends: virtual_gpu) runs a program
# under Intel's driver, unless virtual_absence says why not. That is the driver in -Dintel_tools, or
# else the system's.
system_driver = '/usr/lib/x86_64-linux-gnu/libze_intel_gpu.so.1'
has_system_driver = import('fs').exists(system_driver)
disassembler = find_program(intel_tools == '' ? 'iga64' : intel_tools / 'wrappers/iga64',
  required: intel_tools != '')
drm_dep = declare_dependency(compile_args: [
  '-isystem', intel_tools / 'usr/include/drm', '-idirafter', intel_tools / 'usr/include',
])
if intel_tools == ''
  drm_dep = dependency('libdrm', include_type: 'system', required: false)
endif

virtual_absence = ''
if host_machine.system() != 'linux' or host_machine.cpu_family() != 'x86_64'
  virtual_absence = 'the virtual GPU needs Linux on x86-64'
elif get_option('b_sanitize') != 'none'
  virtual_absence = 'the Intel driver uses RTLD_DEEPBIND, which sanitizers refuse'
elif intel_tools == '' and not (has_system_driver and disassembler.found() and drm_dep.found())
  virtual_absence = 'the virtual GPU needs -Dintel_tools, or an Intel driver, iga64 and libdrm'
endif
virtual_models_dep = declare_dependency(sources: 'models.c', include_directories: '.',
  compile_args: '-Wno-missing-field-initializers')
if virtual_absence != ''
  subdir_done()
endif

has_xe = cc.has_header('xe_drm.h', dependencies: drm_dep)
virtual_gpu = shared_module('virtual-gpu',
  'allocations.c', 'code.c', 'counts.c', 'gpu.c', 'names.c', 'space.c',
  'commands/blit.c', 'commands/dispatch.c', 'commands/pipeline.c', 'commands/queue.c',
  'commands/streamer.c', 'commands/walker.c',
  'decode/cache.c', 'decode/instruction.c', 'decode/message.c', 'decode/operand.c', 'decode/ports.c',
  'execute/dwords.c', 'execute/integer.c', 'execute/lanes.c', 'execute/qwords.c',
  'execute/real.c', 'execute/send.c', 'execute/thread.c',
  'linux/device.c', 'linux/i915.c', has_xe ? ['linux/xe.c', 'linux/xe_query.c'] : [],
  c_args: [
    '-DDISASSEMBLER="@0@"'.format(disassembler.full_path()), has_xe ? '-DHAS_XE' : [],
    # Kernels choose their rounding mode, and a mul and an add must round twice.
    '-frounding-math', '-ffp-contract=off', '-fno-math-errno', '-Wno-unused-parameter',
    # It is never installed, and the suite's time follows the width of the host's vectors.
    cc.get_supported_arguments('-march=native', '-Wno-psabi'),
  ],
  override_options: 'optimization=3',
  gnu_symbol_visibility: 'hidden',
  dependencies: [
    virtual_models_dep, drm_dep.partial_dependency(compile_args: true, includes: true), m_dep, threads_dep,
    level_zero_dep.partial_dependency(compile_args: true, includes: true),
  ],
)
on_virtual = find_program(configure_file(input: 'on-virtual.in', output: 'on-virtual',
  configuration: {'TOOLS': intel_tools, 'VIRTUAL_GPU': virtual_gpu.full_path()}))
alias_target('virtual-gpu', virtual_gpu)
