losable_executable(leaky leaky.cpp)
target_link_libraries(leaky PRIVATE losable_window d3d9)
# A folder of its own, since the doctor puts d3d9.dll beside it.
set_target_properties(leaky PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/leaky")
losable_keep_lines(leaky)
