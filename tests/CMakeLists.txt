losable_require(doctest)
add_library(losable_test_main STATIC support/main.cpp)
losable_configure(losable_test_main)
target_link_libraries(losable_test_main PUBLIC deps::doctest)
target_include_directories(losable_test_main PUBLIC .)
target_compile_definitions(losable_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# A doctest program that CTest runs. Tests are built without optimisation, which halves their
# compile time; the library under test keeps its own.
function(losable_test target)
    losable_executable(${target} ${ARGN})
    losable_use_internals(${target})
    target_link_libraries(${target} PRIVATE losable_test_main)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O0)
    endif()
    add_test(NAME ${target} COMMAND ${target})
endfunction()
add_subdirectory(report)
