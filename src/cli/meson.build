# The conformance suite reads problem files with the command's parser.
problem_sources = files('cli.c', 'descriptor.c', 'problem.c', 'words.c')
# The tests use the table and the networks even where the command is not built.
operations_sources = files('networks.c', 'operations.c')

cli_found = features['cli'].allowed()
if not cli_found
  subdir_done()
endif

summary('zefill lower-dpas', dpas_found, bool_yn: true)

# The command finds the library and the emulator relative to itself, so an installation can move.
relative_to = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']
cli_bindir = get_option('prefix') / get_option('bindir')
cli_to_libdir = run_command(relative_to, get_option('prefix') / get_option('libdir'), cli_bindir,
  check: true).stdout()
cli_to_emulator = run_command(relative_to, emulator_install_path, cli_bindir, check: true).stdout()

# The report's own kernel. Like the library's, it is committed in compiled form.
gather_source = files('report/gather.cl')
gather_flags = ['compile', '-q', '-device', 'tgllp', '-spv_only', '-output_no_suffix', '-output', 'gather']
gather_spirv = not compile_kernels ? files('report/gather.spv') : custom_target(
  input: gather_source, output: 'gather.spv',
  command: [kernel_ocloc, gather_flags, '-file', '@INPUT@', '-out_dir', '@OUTDIR@'])
gather_bytes = custom_target(input: gather_spirv, output: 'gather_bytes.h', capture: true,
  command: [python, '-c', 'import sys; print(*open(sys.argv[1], "rb").read(), sep=",")', '@INPUT@'])

# The benchmark's problem files as strings: pad.txt becomes pad_txt.
problem_texts = custom_target(output: 'problem_texts.h', capture: true,
  input: files('bench/problems/cliffs.txt', 'bench/problems/draws.txt', 'bench/problems/layouts.txt',
    'bench/problems/pad.txt', 'bench/problems/random.txt'),
  command: [python, '-c', 'import pathlib, sys; [print("static const char %s_txt[] = {%s0};" % '
    + '(path.stem, "".join(f"{byte}," for byte in path.read_bytes()))) '
    + 'for path in map(pathlib.Path, sys.argv[1:])]', '@INPUT@'])

zefill_cli = executable('zefill',
  'check.c', 'demo.c', 'device.c', 'devices.c', 'job.c', 'layout.c',
  'main.c', 'picture.c', 'platform.c',
  problem_sources,
  'bench/bench.c', 'bench/floor.c', 'bench/groups.c', 'bench/launches.c', 'bench/measure.c',
  'bench/print.c', 'bench/rows.c', 'bench/timer.c', problem_texts,
  'report/checks.c', 'report/coverage.c', 'report/gather.c', 'report/report.c', gather_bytes,
  operations_sources,
  dpas_found ? 'lower_dpas.c' : 'lower_dpas_absent.c',
  c_args: [
    '-DEMULATOR_IN_BUILD_TREE="../emulator/@0@"'.format(emulator_install_path.split('/')[-1]),
    '-DEMULATOR_WHEN_INSTALLED="@0@"'.format(cli_to_emulator),
  ],
  dependencies: [zefill_dep, m_dep, dependency('dl', required: false), dpas_dep],
  link_args: standalone_args,
  install: true,
  install_rpath: '$ORIGIN' / cli_to_libdir,
)
