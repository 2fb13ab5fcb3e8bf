faro_preload(missing_calls)
faro_preload(newer_calls)
faro_program(process_jobs "${CMAKE_CURRENT_LIST_DIR}/process_jobs.cpp" LINKS faro::faro)
