cmake_minimum_required(VERSION 3.25)
project(faro VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "The MapReduce shuffle in C++: a shuffle server and a task runner")

option(FARO_TESTS "Build the tests" OFF)
option(FARO_WERROR "Treat warnings as errors" OFF)
option(FARO_STATIC "Link libraries statically where they allow it, and copy the others beside the program" OFF)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# A module links only modules above it.
faro_module(os FOLDERS os LINKS fmt::fmt spdlog::spdlog Boost::headers Threads::Threads)
faro_module(conf FOLDERS conf LINKS faro_os yaml-cpp PkgConfig::expat PkgConfig::pcre2)
faro_module(codec FOLDERS codec LINKS faro_conf faro_codec_libraries)
faro_module(record FOLDERS record LINKS faro_conf)
faro_module(index_format FOLDERS index_format LINKS faro_codec faro_record OpenSSL::Crypto)
faro_module(shuffle_protocol FOLDERS shuffle_protocol LINKS faro_index_format OpenSSL::SSL)
faro_module(shuffle_handler FOLDERS shuffle_handler LINKS faro_shuffle_protocol Boost::json prometheus-cpp::core)
faro_module(fetcher FOLDERS fetcher LINKS faro_shuffle_protocol)
faro_module(storage FOLDERS storage LINKS faro_codec)
faro_module(engine FOLDERS task_runner/engine LINKS faro_fetcher hwy::hwy hwy::hwy_contrib)
faro_module(task_runner FOLDERS task_runner EXCEPT "/task_runner/engine/[^/]+/[^/]+$"
            LINKS faro_engine faro_storage faro_shuffle_handler faro_libarchive)
faro_module(yarn_relay FOLDERS yarn/relay LINKS faro_engine)
faro_module(yarn_job FOLDERS yarn/job yarn/files LINKS faro_yarn_relay faro_task_runner)
faro_module(cli FOLDERS cli EXCEPT "/cli/faro\\.cpp$" LINKS faro_yarn_job CLI11::CLI11)

faro_list_files(cli cli/commands commands.inc FARO_COMMAND)
target_compile_definitions(faro_cli PRIVATE FARO_VERSION="${PROJECT_VERSION}")
set(commit_source "${PROJECT_BINARY_DIR}/generated/commit.cpp")
add_custom_target(faro_commit BYPRODUCTS "${commit_source}" VERBATIM
                  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${commit_source}" -P "${PROJECT_SOURCE_DIR}/cmake/commit.cmake")
target_sources(faro_cli PRIVATE "${commit_source}")
set_source_files_properties(yarn/job/hadoop_client.cpp PROPERTIES
                            COMPILE_DEFINITIONS FARO_DATA_FOLDER="${CMAKE_INSTALL_FULL_DATADIR}")

faro_program(faro cli/faro.cpp LINKS faro_cli)

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(yarn/native.cmake)
  include(benchmarks/benchmarks.cmake)
  include(packaging/packaging.cmake OPTIONAL)
endif()
if(FARO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
