# The decompressor alone, to be linked into the library.
project('libzstd', 'c',
  version: '1.5.4',
  license: 'BSD-3-Clause',
  default_options: ['warning_level=0', 'werror=false'],
)

zstd = static_library('zstd',
  'lib/common/entropy_common.c', 'lib/common/error_private.c', 'lib/common/fse_decompress.c',
  'lib/common/xxhash.c', 'lib/common/zstd_common.c',
  'lib/decompress/huf_decompress.c', 'lib/decompress/zstd_ddict.c',
  'lib/decompress/zstd_decompress.c', 'lib/decompress/zstd_decompress_block.c',
  # One plain C version of each loop, which every compiler takes.
  c_args: ['-DZSTD_DISABLE_ASM', '-DZSTD_NO_INTRINSICS', '-DDYNAMIC_BMI2=0', '-DZSTD_TRACE=0'],
)
zstd_dep = declare_dependency(
  link_with: zstd, include_directories: include_directories('lib', is_system: true),
)
