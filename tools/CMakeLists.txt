add_subdirectory(report)
if(NOT WIN32 OR NOT LOSABLE_BUILD_TOOLS)
    return()
endif()

add_subdirectory(cli)
