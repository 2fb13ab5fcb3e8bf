faro_program(own_order_job "${CMAKE_CURRENT_LIST_DIR}/own_order_job.cpp" LINKS faro::faro)
