# What lets other builds find the installed library. Every path is relative to the file that holds
# it, so that the installed tree can be moved.
install_subdir('../../../include/zefill', install_dir: get_option('includedir'))

relative_to_libdir = [
  python, '-c', 'import os, sys; print(os.path.relpath(sys.argv[2], sys.argv[1]), end="")',
  get_option('prefix') / get_option('libdir'),
]
package_includedir = run_command(
  relative_to_libdir, get_option('prefix') / get_option('includedir'), check: true,
).stdout()
package_emulator = run_command(relative_to_libdir, emulator_install_path, check: true).stdout()

import('pkgconfig').generate(zefill_lib,
  description: 'Zero-out, zero-pad and random fills for Level Zero',
  requires: 'libze_loader',
  libraries_private: hiding_args,
  variables: emulator_found ? {'emulator': '${libdir}' / package_emulator} : {},
)

# Meson's cmake module would make CMake a dependency of the build.
foreach name : ['zefill-config.cmake', 'zefill-config-version.cmake']
  configure_file(input: name + '.in', output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'POINTER_BYTES': cc.sizeof('void *'),
      'INCLUDEDIR': package_includedir,
      'ZSTD': zstd_args,
      'HIDING': ';'.join(hiding_args),
      'EMULATOR': package_emulator,
    },
    install_dir: get_option('libdir') / 'cmake/zefill',
  )
endforeach
