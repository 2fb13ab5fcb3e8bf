add_library(rename_faults MODULE "${CMAKE_CURRENT_LIST_DIR}/rename_faults.cpp")
faro_compile_options(rename_faults)
# It is loaded ahead of a sanitizer's runtime, and into programs that have none.
target_compile_options(rename_faults PRIVATE -fno-sanitize=all)
target_link_options(rename_faults PRIVATE -fno-sanitize=all)
