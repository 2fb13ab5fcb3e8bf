find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# Tests are compiled without optimisation: they build three times faster, and the code under test keeps its own.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(faro_test_support STATIC ${support_sources})
faro_compile_options(faro_test_support)
target_compile_definitions(faro_test_support PRIVATE FARO_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(faro_test_support PUBLIC faro_os Boost::json GTest::gmock GTest::gtest_main rapidcheck)

# One program for each folder of *_test.cpp files: tests/task_runner/map gives task_runner_map_test.
function(faro_unit_tests folder module)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(sources)
    string(REPLACE "/" "_" name "${folder}_test")
    add_executable(${name} ${sources})
    faro_compile_options(${name})
    target_link_libraries(${name} PRIVATE faro_${module} faro_test_support)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS unit TIMEOUT 300)
  endif()
endfunction()

foreach(module os conf index_format shuffle_protocol shuffle_handler fetcher)
  faro_unit_tests(${module} ${module})
endforeach()
foreach(part status merge map reduce)
  faro_unit_tests(task_runner/${part} engine)
endforeach()
foreach(part api io task streaming driver jobs)
  faro_unit_tests(task_runner/${part} task_runner)
endforeach()

# Programs and libraries that the tests below run.
file(GLOB fixtures CONFIGURE_DEPENDS */targets.cmake)
foreach(fixture IN LISTS fixtures)
  include("${fixture}")
endforeach()

set(script_environment "FARO_BUILD=${PROJECT_BINARY_DIR}")
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize" AND CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(APPEND script_environment FARO_SANITIZED=1)
endif()

# One test for each pytest file, labelled with its folder.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script PARENT_PATH label)
  if(label STREQUAL "yarn" AND NOT script MATCHES "test_short")
    list(APPEND label long)
  elseif(script MATCHES "test_outside_the_checkout")
    # It tests packaging, and ccache cannot reuse objects with debug information from another folder.
    list(APPEND label unsanitized)
  elseif(script MATCHES "test_no_descriptors")
    # UndefinedBehaviorSanitizer opens a pipe to check an object's type, and reports a fault if it cannot.
    list(APPEND label unsanitized)
  endif()
  add_test(NAME ${script} COMMAND Python3::Interpreter -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${script} PROPERTIES LABELS "${label}" TIMEOUT 3600 SKIP_RETURN_CODE 77
                                            ENVIRONMENT "${script_environment}")
endforeach()
