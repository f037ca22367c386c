file(READ report/report.html page_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," page_bytes "${page_bytes}")
configure_file(report/page.cpp.in page.cpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.html)

topleft_library(golden
  bounds/coverage.cpp
  bounds/explainer.cpp
  bounds/fixed_function.cpp
  bounds/footprint.cpp
  bounds/geometry.cpp
  bounds/history.cpp
  bounds/instructions.cpp
  bounds/interpolator.cpp
  bounds/interpreter.cpp
  bounds/merger.cpp
  bounds/sampler.cpp
  bounds/setup.cpp
  bounds/slivers.cpp
  bounds/stored.cpp
  bounds/texture_level.cpp
  bounds/user_shader.cpp
  capture.cpp
  comparison.cpp
  diff.cpp
  folder.cpp
  manifest.cpp
  report/json.cpp
  report/report.cpp
  report/text.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_link_libraries(topleft_golden PUBLIC topleft_rasterizer topleft_scenes topleft_d3d11)

find_path(TOPLEFT_CEREAL_DIR cereal/cereal.hpp REQUIRED)
find_path(TOPLEFT_XXHASH_DIR xxhash.h REQUIRED)
target_include_directories(topleft_golden SYSTEM PRIVATE ${TOPLEFT_CEREAL_DIR} ${TOPLEFT_XXHASH_DIR}
                           ${TOPLEFT_RAPIDJSON_DIR}/..)

# A Range arrives in two registers. GCC's vectoriser joins them through the stack, and stalls on each load.
target_compile_options(topleft_golden PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
