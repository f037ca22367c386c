option(TOPLEFT_VIEWER "Build the viewer, where SDL2 and Dear ImGui are found" ON)
if(NOT TOPLEFT_VIEWER)
  return()
endif()

find_package(SDL2 2.0.18 CONFIG QUIET)
find_path(TOPLEFT_IMGUI_DIR imgui.h PATH_SUFFIXES imgui)
find_library(TOPLEFT_IMGUI imgui)
if(NOT SDL2_FOUND OR NOT TOPLEFT_IMGUI_DIR OR NOT TOPLEFT_IMGUI)
  message(STATUS "SDL2 or Dear ImGui not found: no viewer")
  return()
endif()

topleft_executable(topleft-view
  frame_edits.cpp
  gui.cpp
  inspector.cpp
  main.cpp
  orbit.cpp
  panel.cpp
  picture_view.cpp
  viewer.cpp
  watched_scene.cpp
  window.cpp
)
target_include_directories(topleft-view SYSTEM PRIVATE ${TOPLEFT_IMGUI_DIR})
target_link_libraries(topleft-view PRIVATE topleft_app SDL2::SDL2 ${TOPLEFT_IMGUI})

# Debian's ImGui leaves stb's font code to libstb.
find_library(TOPLEFT_STB_LIBRARY stb)
if(TOPLEFT_STB_LIBRARY)
  target_link_libraries(topleft-view PRIVATE ${TOPLEFT_STB_LIBRARY})
endif()
