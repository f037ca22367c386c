# What `cmake --install` installs, and the Debian package of the same.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries frame shader rasterizer)
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS rasterizer/*.h rasterizer/frame/*.h)
list(APPEND headers rasterizer/inspect/trace.h rasterizer/inspect/views.h rasterizer/shader/program.h
     rasterizer/shader/shader.h)
if(TOPLEFT_SCENES)
  list(APPEND libraries system assets hlsl scenes d3d11 golden)
  list(APPEND headers
    d3d11_backend/device.h
    d3d11_backend/window.h
    golden/capture.h
    golden/cause.h
    golden/comparison.h
    golden/diff.h
    golden/explanation.h
    golden/folder.h
    golden/manifest.h
    golden/report/report.h
    scenes/assets/model.h
    scenes/assets/picture_file.h
    scenes/assets/texture_file.h
    scenes/camera.h
    scenes/hlsl/hlsl.h
    scenes/scene.h
    system/files.h
  )
endif()

# Headers keep their paths, under a folder of our own that goes on the include path.
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/topleft)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${include_dir}/${folder})
endforeach()

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/topleft)
list(TRANSFORM libraries PREPEND topleft_)
install(TARGETS ${libraries} EXPORT topleftTargets INCLUDES DESTINATION ${include_dir})
install(EXPORT topleftTargets NAMESPACE topleft:: DESTINATION ${config_dir})
write_basic_package_version_file(topleftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/topleftConfig.cmake DESTINATION ${config_dir})
install(FILES ${PROJECT_BINARY_DIR}/topleftConfigVersion.cmake DESTINATION ${config_dir})

foreach(program topleft topleft-view)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()

set(data_dir ${CMAKE_INSTALL_DATADIR}/topleft)
install(DIRECTORY debug examples DESTINATION ${data_dir} PATTERN __pycache__ EXCLUDE)
if(TOPLEFT_SCENES)
  file(GLOB scenes CONFIGURE_DEPENDS scenes/*.json)
  install(FILES ${scenes} DESTINATION ${data_dir}/scenes)
  install(DIRECTORY scenes/data scenes/shaders DESTINATION ${data_dir}/scenes)
endif()
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

if(NOT PROJECT_IS_TOP_LEVEL OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The topleft authors")
set(CPACK_PACKAGE_DESCRIPTION "Renders scenes to PNG with the same bytes on every machine, and compares them
with what Direct3D 11 draws. Includes the C++ libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# HLSL needs glslang, and a program that links topleft::scenes needs libdeflate and ISA-L.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "glslang-tools, libdeflate-dev, libisal-dev")
if(TARGET topleft_worker)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "wine, wine64, xvfb, libgl1, libgl1-mesa-dri, libglx-mesa0")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, cmake, make, libsdl2-dev")
include(CPack)
