add_subdirectory(report)
if(WIN32)
    add_subdirectory(proxy)
endif()
if(NOT WIN32 OR NOT LOSABLE_BUILD_TOOLS)
    return()
endif()

add_subdirectory(cli)
