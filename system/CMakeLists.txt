find_package(Threads REQUIRED)

topleft_library(system
  files.cpp
  system.cpp
  $<IF:$<BOOL:${WIN32}>,windows,posix>/platform.cpp
)
target_link_libraries(topleft_system PUBLIC topleft_frame PRIVATE Threads::Threads)
