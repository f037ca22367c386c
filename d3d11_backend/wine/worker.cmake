# Off Windows, the native half is cross-compiled into topleft-worker.exe, which the library starts under Wine.

find_path(TOPLEFT_CEREAL_DIR cereal/cereal.hpp)
find_program(TOPLEFT_MINGW NAMES x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++)
if(NOT (TOPLEFT_WORKER AND TOPLEFT_CEREAL_DIR AND TOPLEFT_MINGW))
  message(STATUS "Building without Direct3D 11, which needs MinGW and cereal")
  target_sources(topleft_d3d11 PRIVATE wine/no_connection.cpp)
  return()
endif()

set(worker ${PROJECT_BINARY_DIR}/topleft-worker.exe)
set(worker_destination ${CMAKE_INSTALL_LIBEXECDIR}/topleft)
file(RELATIVE_PATH worker_from_bin /${CMAKE_INSTALL_BINDIR} /${worker_destination})
if(TOPLEFT_INSTALL)
  install(PROGRAMS ${worker} DESTINATION ${worker_destination})
endif()

target_sources(topleft_d3d11 PRIVATE wine/sandbox.cpp wine/worker_connection.cpp)
target_include_directories(topleft_d3d11 SYSTEM PRIVATE ${TOPLEFT_CEREAL_DIR})
set_property(SOURCE wine/worker_connection.cpp PROPERTY COMPILE_DEFINITIONS
             TOPLEFT_WORKER_FROM_BIN="${worker_from_bin}"
             TOPLEFT_WORKER_INSTALLED="${CMAKE_INSTALL_FULL_LIBEXECDIR}/topleft")
# A host project's programs do not lie beside the worker, as ours do.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(SOURCE wine/worker_connection.cpp APPEND PROPERTY COMPILE_DEFINITIONS
               TOPLEFT_WORKER_BUILT="${PROJECT_BINARY_DIR}")
endif()

# MinGW must see cereal, but none of the Linux headers beside it.
set(cereal_alone ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${cereal_alone})
file(CREATE_LINK ${TOPLEFT_CEREAL_DIR}/cereal ${cereal_alone}/cereal SYMBOLIC)

# One translation unit, because reading windows.h is most of the work.
list(TRANSFORM native_sources REPLACE ".+" "#include \"d3d11_backend/\\0\"\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT worker.cpp CONTENT "${includes}#include \"d3d11_backend/native/worker_main.cpp\"\n")

list(TRANSFORM native_libraries PREPEND -l OUTPUT_VARIABLE link_flags)
add_custom_command(
  OUTPUT ${worker}
  BYPRODUCTS worker.obj
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${TOPLEFT_MINGW} -std=c++20 -O1 -Wall -Wextra -Wshadow
          -Wno-missing-field-initializers $<$<BOOL:${TOPLEFT_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}
          -isystem ${cereal_alone} -MMD -MF worker.d -MT ${worker} -c worker.cpp -o worker.obj
  COMMAND ${TOPLEFT_MINGW} -static -s worker.obj ${link_flags} -o ${worker}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/worker.cpp
  DEPFILE worker.d
  COMMENT "Building the Direct3D 11 worker with MinGW"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(topleft_worker ALL DEPENDS ${worker})
# Programs need the worker to run, not to compile.
add_library(topleft_needs_worker INTERFACE)
add_dependencies(topleft_needs_worker topleft_worker)
target_link_libraries(topleft_d3d11 INTERFACE $<BUILD_INTERFACE:topleft_needs_worker>)
