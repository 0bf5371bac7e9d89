# The pass that lowers dpas to dp4a. It uses nothing of the library or of the command.
# SPIRV-Tools is C++ behind a C API, and often a static library.
spirv_tools_deps = [
  dependency('SPIRV-Tools', required: false),
  cc.find_library('stdc++', required: false),
]
dpas_found = (spirv_tools_deps[0].found()
  and cc.has_header('spirv/unified1/spirv.h', dependencies: spirv_tools_deps))

dpas_dep = declare_dependency()
if dpas_found
  dpas_dep = declare_dependency(
    link_with: static_library('dpas',
      'calls.c', 'dp4a.c', 'forms.c', 'lower.c', 'module.c', 'obstacles.c',
      dependencies: spirv_tools_deps,
      build_by_default: false,
    ),
    include_directories: '..',
    dependencies: [spirv_tools_deps, m_dep],
  )
endif
