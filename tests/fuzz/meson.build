# The fuzzers are built by clang, whichever compiler builds the rest. Each has its runs as a test.
fuzzers = {'tag': 200000, 'layout': 12000, 'blob': 30000, 'distribution': 100000}

# This gives them the project's warnings, and clang-tidy their flags.
static_library('fuzzers', 'blob.c', 'distribution.c', 'layout.c', 'tag.c',
  include_directories: '../unit', dependencies: unit_deps['spirv'],
)

clang = find_program('clang', 'clang-14', required: false)
has_libfuzzer = clang.found() and run_command(
  clang, '-fsanitize=fuzzer,address', '-Wl,--defsym=LLVMFuzzerTestOneInput=0',
  '-x', 'c', '/dev/null', '-o', meson.current_build_dir() / 'probe', check: false,
).returncode() == 0
if not has_libfuzzer
  foreach name, runs : fuzzers
    test('fuzz-' + name, python,
      args: ['-c', 'print("needs clang with libFuzzer"); exit(77)'], suite: 'fuzz',
    )
  endforeach
  subdir_done()
endif

fuzz_command = [
  clang, '-std=c11', '-D_GNU_SOURCE', '-O1', '-gline-tables-only', zefill_c_args,
  '-fsanitize=address,undefined', '-fno-sanitize-recover=all',
  '-idirafter', level_zero_dep.get_variable('includedir'),
]
foreach folder : ['.', 'include', 'src/lib', 'tests/support', 'tests/unit']
  fuzz_command += '-I' + meson.project_source_root() / folder
endforeach

# Allocations are not wrapped here: libFuzzer's own would be counted too.
fuzz_compile = [
  fuzz_command, '-fsanitize=fuzzer-no-link', '-D__real_calloc=calloc', '-D__real_free=free',
  '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
]
fuzz_objects = []
foreach source : unit_library_sources + unit_rig_sources + files(
  '../unit/stub/binaries.c', '../support/layouts.c', '../support/prng.c', '../support/reference.c',
)
  # Numbered, since sources in different folders share names.
  object = 'fuzzed-@0@.o'.format(fuzz_objects.length())
  fuzz_objects += custom_target(
    input: source, output: object, depfile: object + '.d', command: fuzz_compile,
  )
endforeach

foreach name, runs : fuzzers
  object = custom_target(
    input: name + '.c', output: name + '.o', depfile: name + '.o.d', command: fuzz_compile,
  )
  fuzzer = custom_target(
    input: [object, fuzz_objects], output: 'fuzz-' + name,
    command: [fuzz_command, '-fsanitize=fuzzer', '@INPUT@', '-lzstd', '-rdynamic', '-o', '@OUTPUT@'],
  )
  # Before Meson 1.4 a custom target cannot be a test's program.
  test('fuzz-' + name, find_program('env'),
    args: [
      fuzzer, '-seed=1', f'-runs=@runs@', '-timeout=10', '-len_control=0', '-max_len=200',
      '-artifact_prefix=' + meson.current_build_dir() / name + '-',
      name == 'tag' ? '-dict=' + meson.current_source_dir() / 'tag.dict' : [],
    ],
    suite: 'fuzz', timeout: 300,
  )
endforeach
