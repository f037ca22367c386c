# A toolchain file that cross-builds topleft for 64-bit Windows with Debian's MinGW. `./dev windows` uses it.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT -Wpedantic)  # GCC's extensions would stop Visual Studio
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# The libraries are used as headers alone, so Linux's packages serve. The compiler must not see the rest of
# /usr/include, and gets copies: through a link, "rapidjson/.." would lead back there.
set(root ${CMAKE_BINARY_DIR}/mingw-root)
foreach(name CLI cereal doctest hwy rapidjson spirv stb tiny_gltf.h tiny_obj_loader.h xxhash.h)
  file(COPY /usr/include/${name} DESTINATION ${root}/include)
endforeach()
file(CONFIGURE OUTPUT ${root}/lib/cmake/doctest/doctestConfig.cmake @ONLY CONTENT [[
add_library(doctest::doctest INTERFACE IMPORTED)
target_include_directories(doctest::doctest INTERFACE "@root@/include")
]])

set(CMAKE_FIND_ROOT_PATH ${root} /usr/x86_64-w64-mingw32)
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
# Without this, OpenMP would be linked as a DLL.
set(OpenMP_gomp_LIBRARY gomp CACHE STRING "")
