# What find_package(faro) reads. It defines the library faro::faro and the function faro_make_portable().
include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/portable.cmake")
