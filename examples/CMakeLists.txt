add_library(losable_window STATIC support/window.cpp)
losable_configure(losable_window)
target_include_directories(losable_window PUBLIC . "${PROJECT_SOURCE_DIR}/include")

losable_require(stb)
add_library(losable_support STATIC support/picture.cpp support/png.cpp support/shader.cpp)
losable_configure(losable_support)
target_link_libraries(losable_support PUBLIC losable_window PRIVATE deps::stb d3dcompiler)

add_subdirectory(c)
add_subdirectory(leaky)
add_subdirectory(overlay)
