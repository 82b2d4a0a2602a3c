if(NOT WIN32)
    return()
endif()

# The rig and the zoo, for every test of the Direct3D 9 library.
add_library(d3d9_test_support STATIC read_back.cpp rig.cpp zoo.cpp)
losable_configure(d3d9_test_support)
target_include_directories(d3d9_test_support PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(d3d9_test_support PUBLIC losable::d3d9 losable_support losable_test_main d3d9)
target_compile_options(d3d9_test_support PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

losable_test(d3d9_tests contents_test.cpp device_test.cpp state_test.cpp)
target_link_libraries(d3d9_tests PRIVATE d3d9_test_support)

losable_test(d3d9_stress_tests endurance_test.cpp faults_test.cpp own_memory.cpp sweep_test.cpp)
target_link_libraries(d3d9_stress_tests PRIVATE d3d9_test_support losable_doctor)
