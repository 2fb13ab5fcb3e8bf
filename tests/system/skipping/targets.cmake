faro_program(skipping_jobs "${CMAKE_CURRENT_LIST_DIR}/skipping_jobs.cpp" LINKS faro::faro)
