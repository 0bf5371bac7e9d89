conformance_args = ['-Wno-unused-parameter', '-Wno-missing-field-initializers']
conformance = executable('zefill-conformance',
  'batches.c',
  'check.c',
  'exit_open.c',
  'expected.c',
  'filter.c',
  'flat.c',
  'handles.c',
  'huge.c',
  'job.c',
  'launcher.c',
  'lists.c',
  'long_walks.c',
  'main.c',
  'memories.c',
  'models.c',
  'modes.c',
  'odd_tensors.c',
  'problems.c',
  'races.c',
  'random_draws.c',
  'random_edges.c',
  'random_flat.c',
  'random_formats.c',
  'random_huge.c',
  'random_ideal.c',
  'random_inputs.c',
  'random_lists.c',
  'random_moments.c',
  'random_narrow.c',
  'random_pinned.c',
  'random_reference.c',
  'random_statistics.c',
  'random_streams.c',
  'random_tensors.c',
  'refusals.c',
  'runtimes.c',
  'seeded.c',
  'slices.c',
  'spy.c',
  'stores.c',
  'tensors.c',
  'views.c',
  problem_sources,
  c_args: conformance_args + ['-DNATIVE_TARGETS="@0@"'.format(' '.join(native_targets))],
  include_directories: zefill_private_include, # for the header of the random tables
  link_args: '-Wl,--wrap=_cmocka_run_group_tests,--wrap=_skip',
  dependencies: [zefill_dep, support_device_dep, m_dep, cc.find_library('dl', required: false)],
)

pinned_values = executable('zefill-pinned-values',
  'random_formats.c', 'random_ideal.c', 'random_inputs.c', 'random_pinned.c',
  c_args: [conformance_args, '-DON_THE_HOST'], dependencies: [zefill_dep, support_device_dep, m_dep])

executable('zefill-random-feed', 'random_feed.c', dependencies: zefill_dep)

# tests/windows has the runs for Windows.
if is_windows
  subdir_done()
endif

if get_option('b_sanitize') == 'none'
  test('Intel GPU', conformance, args: '--hardware', suite: 'hardware', timeout: 900)
  test('Intel GPU, huge', conformance, args: ['--hardware', 'huge', 'random_huge'],
    suite: 'hardware',
    is_parallel: false, timeout: 900)
else
  test('Intel GPU', python, suite: 'hardware',
    args: ['-c', 'print("the Intel driver uses RTLD_DEEPBIND, which sanitizers refuse"); exit(77)'])
endif

if not emulator_found
  test('conformance', python, suite: 'conformance',
    args: ['-c', 'print("the emulator is not built"); exit(77)'])
  subdir_done()
endif

# Few compute units and small groups make every kernel loop. The sub-group runtime has more kernels.
conformance_envs = test_devices + {
  'two small devices, awkwardly': test_devices.get('pocl7', test_devices['pocl']) + awkward_order + {
    'ZEFILL_EMULATOR_DEVICES': '2',
    'ZEFILL_EMULATOR_COMPUTE_UNITS': '1',
    'ZEFILL_EMULATOR_MAX_GROUP_SIZE': '32',
  },
}

# PoCL has no sub-groups of 16, so its runs leave out by name what needs them. The sub-group runtime
# runs those tests, and without it they show as a skip.
on_pocl = ['--except', 'launch_modes_*', '--except', 'block_writes_*']
if 'subgroups' not in test_devices
  test('launch modes and block writes', conformance,
    args: ['--test', 'launch_modes_*', '--test', 'block_writes_*'],
    suite: ['conformance', 'sub-groups'],
    env: test_devices['pocl'], depends: emulator_lib, timeout: 300)
endif
foreach name, env : conformance_envs
  test('conformance on ' + name, conformance, args: name == 'subgroups' ? [] : on_pocl,
    suite: 'conformance', env: env,
    depends: emulator_lib, timeout: 900)
endforeach

# These runs also plan for a large GPU, where the others plan for a few cores.
foreach name, env : loader_envs
  env += {'ZEFILL_EMULATOR_COMPUTE_UNITS': '128'}
  validated = [files('validated.py'), conformance]
  test('conformance under ' + name, python,
    args: [validated, on_pocl, '--except', '*threads*'],
    suite: 'conformance', env: env, depends: emulator_lib, timeout: 900)
  test('threads under ' + name, python,
    args: [validated, '--test', '*threads*', 'lists'],
    suite: 'conformance', env: env + with_threads, depends: emulator_lib, timeout: 900)
endforeach

test('exit codes', python, args: files('test_frame.py'), suite: 'conformance',
  env: test_devices['pocl'] + {'CONFORMANCE': conformance.full_path()},
  depends: [conformance, emulator_lib], timeout: 300)
test('staged memory', conformance, args: 'memories', suite: 'conformance',
  env: test_devices['pocl'] + {'ZEFILL_EMULATOR_STAGING': '1'}, depends: emulator_lib, timeout: 300)
test('exit with a handle open', conformance, args: 'exit_open', suite: 'conformance',
  env: test_devices['pocl'], depends: emulator_lib, timeout: 300)
test('problem file', conformance, args: ['--problems', files('problems.txt')],
  suite: 'conformance', env: test_devices['pocl'], depends: emulator_lib, timeout: 300)

# A suite of its own, so that a quick run can leave it out.
test('huge', conformance, args: ['huge', 'random_huge'], suite: 'huge',
  env: test_devices.get('subgroups', test_devices['pocl']), depends: emulator_lib,
  is_parallel: false, timeout: 900)

subdir('onednn')
