# stb, tinygltf and tinyobjloader are used as headers alone, so that the command starts fast and cross-builds.
find_path(TOPLEFT_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TOPLEFT_TINYGLTF_DIR tiny_gltf.h REQUIRED)
find_path(TOPLEFT_TINYOBJ_DIR tiny_obj_loader.h REQUIRED)
find_path(TOPLEFT_RAPIDJSON_DIR document.h PATH_SUFFIXES rapidjson REQUIRED)
find_path(TOPLEFT_DEFLATE_DIR libdeflate.h)
find_library(TOPLEFT_DEFLATE NAMES libdeflate.a deflate)
find_path(TOPLEFT_ISAL_DIR isa-l/igzip_lib.h)
find_library(TOPLEFT_ISAL NAMES isal isa-l)

topleft_library(assets
  dds.cpp
  geometry.cpp
  gltf.cpp
  gltf_accessors.cpp
  gltf_geometry.cpp
  gltf_materials.cpp
  gltf_parser.cpp
  image_decoder.cpp
  model.cpp
  model_builder.cpp
  model_view.cpp
  mtl.cpp
  obj.cpp
  pfm.cpp
  picture_file.cpp
  polygon.cpp
  texture_file.cpp
  wavefront_text.cpp
)
target_link_libraries(topleft_assets PUBLIC topleft_frame topleft_system PRIVATE topleft_rasterizer)
target_include_directories(topleft_assets SYSTEM PRIVATE ${TOPLEFT_STB_DIR} ${TOPLEFT_TINYGLTF_DIR}
                           ${TOPLEFT_TINYOBJ_DIR} ${TOPLEFT_RAPIDJSON_DIR} ${TOPLEFT_RAPIDJSON_DIR}/..)
# Namespaces of our own, in case the host program has other versions of these libraries.
target_compile_definitions(topleft_assets PRIVATE tinygltf=topleft_tinygltf tinyobj=topleft_tinyobj)

# Debian has neither ISA-L nor libdeflate for MinGW. There, stb's own code gives the same pixels, more slowly.
if(TOPLEFT_ISAL AND TOPLEFT_ISAL_DIR)
  target_sources(topleft_assets PRIVATE png_isal.cpp)
  target_include_directories(topleft_assets SYSTEM PRIVATE ${TOPLEFT_ISAL_DIR})
  target_link_libraries(topleft_assets PRIVATE ${TOPLEFT_ISAL})
  # Never built, but known to clang-tidy and editors.
  add_library(topleft_png_stb OBJECT EXCLUDE_FROM_ALL png_stb.cpp)
  topleft_configure(topleft_png_stb)
  target_include_directories(topleft_png_stb SYSTEM PRIVATE ${TOPLEFT_STB_DIR})
else()
  target_sources(topleft_assets PRIVATE png_stb.cpp)
endif()
if(TOPLEFT_DEFLATE AND TOPLEFT_DEFLATE_DIR)
  target_compile_definitions(topleft_assets PRIVATE TOPLEFT_LIBDEFLATE)
  target_include_directories(topleft_assets SYSTEM PRIVATE ${TOPLEFT_DEFLATE_DIR})
  target_link_libraries(topleft_assets PRIVATE ${TOPLEFT_DEFLATE})
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # PNG's filters are plain loops, and GCC holds its vectoriser back at -O2.
  set_source_files_properties(image_decoder.cpp model_builder.cpp png_isal.cpp PROPERTIES COMPILE_OPTIONS
                              -ftree-vectorize)
  # A false alarm in stb's own deflate.
  set_source_files_properties(png_stb.cpp PROPERTIES COMPILE_OPTIONS -Wno-stringop-overflow)
  # Eight thousand lines that only walk a small JSON tree.
  set_source_files_properties(gltf_parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # RapidJSON 1.1's empty stack adds to a null pointer, only to compare the sum.
  set_source_files_properties(gltf_parser.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
