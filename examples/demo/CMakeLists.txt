losable_require(glm)
losable_executable(losable_demo art.cpp main.cpp scene.cpp tour.cpp)
target_link_libraries(losable_demo PRIVATE losable::d3d9 losable_support deps::glm)
