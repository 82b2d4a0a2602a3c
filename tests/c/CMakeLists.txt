if(NOT WIN32)
    return()
endif()

losable_test(c_tests d3d11_test.cpp d3d9_test.cpp)
target_link_libraries(c_tests PRIVATE losable::c losable_support d3d9 d3d11)

add_test(NAME c_example COMMAND minimap_in_c)
