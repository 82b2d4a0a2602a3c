losable_library(core
    pixels.cpp
    result.cpp)
if(WIN32)
    target_sources(losable_core PRIVATE ../os/windows.cpp)
else()
    target_sources(losable_core PRIVATE ../os/linux.cpp)
endif()
