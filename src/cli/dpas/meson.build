# SPIRV-Tools is C++ behind a C API, and often a static library.
spirv_tools_deps = [
  dependency('SPIRV-Tools', required: false),
  cc.find_library('stdc++', required: false),
]
dpas_found = (spirv_tools_deps[0].found()
  and cc.has_header('spirv/unified1/spirv.h', dependencies: spirv_tools_deps))

if dpas_found
  dpas_dep = declare_dependency(
    sources: files('calls.c', 'command.c', 'dp4a.c', 'forms.c', 'lower.c', 'module.c'),
    dependencies: [spirv_tools_deps, m_dep],
  )
else
  dpas_dep = declare_dependency(sources: files('absent.c'))
endif

summary('zefill lower-dpas', dpas_found, bool_yn: true)
