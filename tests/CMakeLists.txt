find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# Tests are compiled without optimisation: they build three times faster, and the code under test keeps its own.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(faro_test_support STATIC ${support_sources})
faro_compile_options(faro_test_support)
target_compile_definitions(faro_test_support PRIVATE FARO_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(faro_test_support PUBLIC faro_os Boost::json GTest::gmock GTest::gtest_main rapidcheck)

# One program for each folder under unit/, unless it has a targets.cmake: unit/task_runner/plan gives
# task_runner_plan_test. It links the module that it is named for.
file(GLOB_RECURSE unit_folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*_test.cpp)
list(TRANSFORM unit_folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES unit_folders)

# In seconds. Tests that are built for another processor run under an emulator, which is about ten times slower.
set(unit_timeout 300)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(unit_timeout 3000)
endif()

function(faro_unit_tests folder module)
  file(GLOB sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  string(REPLACE "/" "_" name "${folder}_test")
  add_executable(${name} ${sources})
  faro_compile_options(${name})
  target_link_libraries(${name} PRIVATE faro_${module} faro_test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS unit TIMEOUT ${unit_timeout})
endfunction()

foreach(folder IN LISTS unit_folders)
  if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/unit/${folder}/targets.cmake")
    string(REGEX REPLACE "^task_runner/engine/" "engine/" module "${folder}")
    string(REGEX REPLACE "/.*" "" module "${module}")
    faro_unit_tests(${folder} ${module})
  endif()
endforeach()

# A library for LD_PRELOAD, from NAME.cpp beside the caller. It is loaded ahead of a sanitizer's runtime, and into
# programs that have none.
function(faro_preload name)
  add_library(${name} MODULE "${CMAKE_CURRENT_LIST_DIR}/${name}.cpp")
  faro_compile_options(${name})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

# Programs and libraries that the tests below run.
file(GLOB fixtures CONFIGURE_DEPENDS */*/targets.cmake)
foreach(fixture IN LISTS fixtures)
  include("${fixture}")
endforeach()

set(script_environment "FARO_BUILD=${PROJECT_BINARY_DIR}")
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize" AND CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(APPEND script_environment FARO_SANITIZED=1)
endif()

# One test for each pytest file, labelled with its folder.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET folder FILENAME label)
  if(label STREQUAL "yarn" AND NOT script MATCHES "test_short")
    list(APPEND label long)
  elseif(script MATCHES "test_outside_the_checkout")
    # It tests packaging, and ccache cannot reuse objects with debug information from another folder.
    list(APPEND label unsanitized)
  elseif(label STREQUAL "skipping")
    # ThreadSanitizer ends a forked child that starts a thread, and AddressSanitizer takes over the crashes.
    list(APPEND label unsanitized)
  elseif(script MATCHES "test_no_descriptors")
    # UndefinedBehaviorSanitizer opens a pipe to check an object's type, and reports a fault if it cannot.
    list(APPEND label unsanitized)
  endif()
  add_test(NAME ${script} COMMAND Python3::Interpreter -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${script} PROPERTIES LABELS "${label}" TIMEOUT 3600 SKIP_RETURN_CODE 77
                                            ENVIRONMENT "${script_environment}")
  if(label STREQUAL "slow")
    set_tests_properties(${script} PROPERTIES TIMEOUT 10800)
  endif()
endforeach()
