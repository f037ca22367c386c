# The settings that every target of the project shares.

function(topleft_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Strict floating point, whatever flags a host project sets: pixels must not depend on the compiler.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /permissive- /Zc:preprocessor /bigobj /W3
                           $<$<BOOL:${TOPLEFT_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                           -fno-semantic-interposition -Wall -Wextra -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${TOPLEFT_WERROR}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12's loop optimiser can address memory from a null base. A later pass then takes the function for one
    # without effects, and removes its calls.
    target_compile_options(${target} PRIVATE -fno-delete-null-pointer-checks)
  endif()
endfunction()

# topleft_library(NAME SOURCE...) makes topleft_NAME, also known as topleft::NAME.
function(topleft_library name)
  add_library(topleft_${name} STATIC ${ARGN})
  add_library(topleft::${name} ALIAS topleft_${name})
  set_target_properties(topleft_${name} PROPERTIES EXPORT_NAME ${name})
  topleft_configure(topleft_${name})
endfunction()

function(topleft_executable name)
  add_executable(${name} ${ARGN})
  topleft_configure(${name})
  if(WIN32)
    # The limits on nesting were tested with Linux's 8 MB of stack; Windows gives 1 or 2.
    target_link_options(${name} PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
  endif()
endfunction()
