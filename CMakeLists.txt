cmake_minimum_required(VERSION 3.21)
project(losable VERSION 0.1.0 DESCRIPTION "GPU resources that survive device loss" LANGUAGES CXX)

option(LOSABLE_BUILD_TOOLS "Build losable.exe and the d3d9.dll proxy" OFF)
option(LOSABLE_BUILD_EXAMPLES "Build the examples" OFF)
option(LOSABLE_BUILD_TESTS "Build the tests and the benchmark" OFF)
option(LOSABLE_STRICT "Treat warnings as errors" OFF)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(src)
if(WIN32 AND (LOSABLE_BUILD_EXAMPLES OR LOSABLE_BUILD_TESTS))
    add_subdirectory(examples)
endif()
if(LOSABLE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
