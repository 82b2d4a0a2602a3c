# The library runs inside other people's processes, so it uses neither exceptions nor RTTI. The
# project's own presets prove that; a consumer's build keeps its own flags.
function(losable_library name)
    add_library(losable_${name} STATIC ${ARGN})
    add_library(losable::${name} ALIAS losable_${name})
    losable_configure(losable_${name})
    losable_use_internals(losable_${name})
    set_target_properties(losable_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    target_compile_features(losable_${name} PUBLIC cxx_std_20)
    target_include_directories(losable_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    if(LOSABLE_STRICT AND NOT MSVC)
        target_compile_options(losable_${name} PRIVATE -fno-exceptions -fno-rtti)
    endif()
endfunction()

add_subdirectory(core)
if(WIN32)
    add_subdirectory(d3d9)
endif()
