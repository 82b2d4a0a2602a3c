losable_require(fmt json)
losable_executable(losable_bench harness.cpp)
losable_use_internals(losable_bench)
target_link_libraries(losable_bench PRIVATE losable::d3d9 losable_window deps::fmt deps::json d3d9)
