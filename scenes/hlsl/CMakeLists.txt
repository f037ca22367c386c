find_path(TOPLEFT_XXHASH_DIR xxhash.h REQUIRED)

topleft_library(hlsl
  glslang.cpp
  hlsl.cpp
  mend.cpp
  source.cpp
)
target_include_directories(topleft_hlsl SYSTEM PRIVATE ${TOPLEFT_SPIRV_INCLUDE_DIR} ${TOPLEFT_XXHASH_DIR})
target_link_libraries(topleft_hlsl PUBLIC topleft_shader PRIVATE topleft_system)
