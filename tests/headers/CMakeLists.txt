# The public headers, under the settings that their users have and this project's own code does not.
if(NOT WIN32)
    return()
endif()

set(include_folder "${PROJECT_SOURCE_DIR}/include")
file(GLOB_RECURSE cpp_headers CONFIGURE_DEPENDS RELATIVE "${include_folder}" "${include_folder}/*.hpp")
file(GLOB c_headers CONFIGURE_DEPENDS RELATIVE "${include_folder}" "${include_folder}/losable/c/*.h")

# check_headers(FILE HEADERS header... DEFINES name...) compiles one file that includes the headers.
function(check_headers name)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "HEADERS;DEFINES")
    list(TRANSFORM _DEFINES REPLACE ".+" "#define \\0 1\n")
    list(TRANSFORM _HEADERS REPLACE ".+" "#include <\\0>\n")
    string(JOIN "" text ${_DEFINES} ${_HEADERS})
    file(CONFIGURE OUTPUT "${name}" CONTENT "${text}")
    target_sources(header_checks PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}")
endfunction()

add_library(header_checks OBJECT EXCLUDE_FROM_ALL)
target_include_directories(header_checks PRIVATE "${include_folder}")
set_target_properties(header_checks PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF C_STANDARD 90 C_EXTENSIONS OFF
                                               UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
if(MSVC)
    target_compile_options(header_checks PRIVATE /W4 /WX /GR- /EHs-c- /D_HAS_EXCEPTIONS=0)
else()
    target_compile_options(header_checks PRIVATE -O0 -Wall -Wextra -Wpedantic -Werror
                                                 "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
endif()

foreach(header IN LISTS cpp_headers)
    check_headers("alone/${header}.cpp" HEADERS ${header})
endforeach()
foreach(header IN LISTS c_headers)
    check_headers("alone/${header}.c" HEADERS ${header})
endforeach()
set(everything ${cpp_headers} losable/losable.h)
check_headers(unicode.cpp DEFINES UNICODE _UNICODE NOMINMAX HEADERS windows.h ${everything})
# mingw's C++ library defines NOMINMAX and removes the two macros, so the SDK's habits are staged by hand.
file(GLOB_RECURSE paths "${include_folder}/*.hpp")
set(standard_headers "")
foreach(path IN LISTS paths)
    file(STRINGS "${path}" lines REGEX "^#include <[a-z_]+>")
    list(TRANSFORM lines REPLACE "#include <(.+)>" "\\1")
    list(APPEND standard_headers ${lines})
endforeach()
list(REMOVE_DUPLICATES standard_headers)
check_headers(macros.cpp HEADERS ${standard_headers} windows.h "${CMAKE_CURRENT_SOURCE_DIR}/sdk_macros.h" ${everything})

add_test(NAME headers_compile_alone
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target header_checks --config $<CONFIG>)
set_tests_properties(headers_compile_alone PROPERTIES LABELS builds)
