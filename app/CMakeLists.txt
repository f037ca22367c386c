find_path(TOPLEFT_CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)

# What the command and the viewer share.
topleft_library(app
  backend.cpp
  command_line.cpp
  shared_flags.cpp
  trace_json.cpp
  trace_text.cpp
)
target_include_directories(topleft_app SYSTEM PRIVATE ${TOPLEFT_CLI11_INCLUDE_DIR})
target_compile_definitions(topleft_app PUBLIC TOPLEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(topleft_app PUBLIC topleft_golden topleft_scenes topleft_rasterizer topleft_d3d11 topleft_system)

add_library(topleft_commands OBJECT
  bench_command.cpp
  compare_command.cpp
  diff_command.cpp
  golden_command.cpp
  info_command.cpp
  main.cpp
  progress.cpp
  render_command.cpp
  reporting.cpp
  trace_command.cpp
  view_command.cpp
)
topleft_configure(topleft_commands)
target_link_libraries(topleft_commands PUBLIC topleft_app)

topleft_executable(topleft)
target_link_libraries(topleft PRIVATE topleft_commands)
if(MSVC)
  target_sources(topleft PRIVATE ${PROJECT_SOURCE_DIR}/debug/topleft.natvis)
else()
  # For ./dev debug.
  topleft_executable(topleft-debug EXCLUDE_FROM_ALL $<TARGET_OBJECTS:topleft_debug_stages>)
  target_link_libraries(topleft-debug PRIVATE topleft_commands)
endif()

# This code only reads arguments and prints, so it gets the optimisation that compiles fastest. Not none: it is
# linked first, and its copies of the standard library's templates serve the readers too.
if(NOT MSVC)
  target_compile_options(topleft_app PRIVATE $<$<CONFIG:Release>:-O1>)
  target_compile_options(topleft_commands PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

add_subdirectory(viewer)
