if(NOT TARGET losable_staged)
    return()
endif()

file(GENERATE OUTPUT "settings-$<CONFIG>.cmake" CONTENT "
set(source [[${PROJECT_SOURCE_DIR}]])
set(build [[${PROJECT_BINARY_DIR}]])
set(config [[$<CONFIG>]])
set(emulator [[${CMAKE_CROSSCOMPILING_EMULATOR}]])
set(toolchain -G [[${CMAKE_GENERATOR}]] [[-DCMAKE_GENERATOR_PLATFORM=${CMAKE_GENERATOR_PLATFORM}]]
    [[-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}]] -DLOSABLE_ARCH=${LOSABLE_ARCH} -DLOSABLE_CLANG=${LOSABLE_CLANG})
")
foreach(way find_package add_subdirectory FetchContent)
    add_test(NAME consumer_${way}
             COMMAND "${CMAKE_COMMAND}" -Dway=${way} "-Dsettings=${CMAKE_CURRENT_BINARY_DIR}/settings-$<CONFIG>.cmake"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/run.cmake")
    set_tests_properties(consumer_${way} PROPERTIES LABELS builds ENVIRONMENT "WINEDLLOVERRIDES=winedbg.exe=\;d3d9=n,b")
endforeach()
