losable_require(fmt json)
losable_executable(losable_bench designs.cpp harness.cpp manager.cpp overhead.cpp recovery.cpp workload.cpp)
losable_use_internals(losable_bench)
target_link_libraries(losable_bench PRIVATE losable::d3d9 losable_window deps::fmt deps::json d3d9)
target_sources(losable_bench PRIVATE rescue.cpp watch.cpp)
target_link_libraries(losable_bench PRIVATE losable_doctor)
target_sources(losable_bench PRIVATE c_interface.cpp guest.cpp)
target_link_libraries(losable_bench PRIVATE losable::c)
# The C headers and the proxy each have a macro named LOSABLE_CALL.
set_source_files_properties(c_interface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(losable_bench PRIVATE d3d11.cpp)
target_link_libraries(losable_bench PRIVATE losable::d3d11 losable_support d3d11 dxgi)
# The proxy and the C header each define a LOSABLE_CALL.
set_source_files_properties(c_interface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
