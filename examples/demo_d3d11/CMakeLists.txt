losable_require(glm)
losable_executable(demo_d3d11 art.cpp main.cpp scene.cpp)
target_link_libraries(demo_d3d11 PRIVATE losable::d3d11 losable_support deps::glm)
