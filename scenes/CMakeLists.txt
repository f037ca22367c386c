topleft_library(scenes
  camera.cpp
  format/constants.cpp
  format/draws.cpp
  format/frame_builder.cpp
  format/meshes.cpp
  format/raw_data.cpp
  format/resources.cpp
  format/setting.cpp
  format/shaders.cpp
  format/states.cpp
  format/textures.cpp
  format/values.cpp
  format/writer.cpp
  generate/font.cpp
  generate/font_file.cpp
  generate/patterns.cpp
  generate/shapes.cpp
  generate/text.cpp
  json/document.cpp
  json/object.cpp
  json/output.cpp
  json/spelling.cpp
  scene.cpp
)
target_include_directories(topleft_scenes SYSTEM PRIVATE ${TOPLEFT_RAPIDJSON_DIR}/.. ${TOPLEFT_STB_DIR})
target_link_libraries(topleft_scenes PUBLIC topleft_assets topleft_hlsl topleft_shader topleft_rasterizer topleft_system)
