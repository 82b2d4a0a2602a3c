add_library(losable_window STATIC support/window.cpp)
losable_configure(losable_window)
target_include_directories(losable_window PUBLIC . "${PROJECT_SOURCE_DIR}/include")
add_subdirectory(leaky)
