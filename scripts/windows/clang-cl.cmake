# CMake's toolchain file for building the library with clang-cl on Debian. Microsoft's C runtime is
# not free, so MinGW's headers and import libraries stand in for it. No compiler runtime is linked:
# a call to __udivti3 or its like fails here as it would on Windows.
set(llvm /usr/lib/llvm-14/bin)
set(mingw /usr/x86_64-w64-mingw32)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER ${llvm}/clang-cl)
set(CMAKE_LINKER ${llvm}/lld-link)
set(CMAKE_AR ${llvm}/llvm-lib)
set(CMAKE_RC_COMPILER ${llvm}/llvm-rc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# MinGW's headers need __GNUC__. They are to use Windows' own printf, as Microsoft's would, and a
# setjmp that agrees with Clang's <intrin.h>. Stack cookies and probes belong to Microsoft's runtime.
string(JOIN " " CMAKE_C_FLAGS_INIT /imsvc${mingw}/include -D_UCRT /clang:-fgnuc-version=12
  -D__USE_MINGW_ANSI_STDIO=0 -DUSE_NO_MINGW_SETJMP_TWO_ARGS /GS- /Gs1000000)
# So does the marker _fltused, which is given the address of another symbol.
string(JOIN " " CMAKE_SHARED_LINKER_FLAGS_INIT /nodefaultlib /noentry /manifest:no
  /alternatename:_fltused=_tls_index /libpath:${mingw}/lib)
set(CMAKE_C_STANDARD_LIBRARIES "libucrt.a libkernel32.a libmingw32.a libmingwex.a" CACHE STRING "")

# Nothing of Linux is found, so Level Zero's headers and zstd come from their pinned releases.
set(CMAKE_FIND_ROOT_PATH ${mingw})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
