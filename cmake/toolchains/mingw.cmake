# Cross-compiles for Windows with Debian's mingw-w64.
#   LOSABLE_ARCH   x86_64 or i686
#   LOSABLE_CLANG  a Clang version, such as 19, to use it and LLD in place of GCC
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LOSABLE_ARCH LOSABLE_CLANG)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR ${LOSABLE_ARCH})
set(triple ${LOSABLE_ARCH}-w64-mingw32)
set(CMAKE_RC_COMPILER ${triple}-windres)
set(link_flags "-static")

if(LOSABLE_CLANG)
    set(CMAKE_C_COMPILER clang-${LOSABLE_CLANG})
    set(CMAKE_CXX_COMPILER clang++-${LOSABLE_CLANG})
    set(CMAKE_C_COMPILER_TARGET ${triple})
    set(CMAKE_CXX_COMPILER_TARGET ${triple})
    # Clang does not find the POSIX-threads flavour of mingw's C++ library by itself.
    execute_process(COMMAND ${triple}-g++-posix -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
    get_filename_component(gcc_dir "${libgcc}" DIRECTORY)
    set(CMAKE_CXX_FLAGS_INIT
        "-nostdinc++ -isystem ${gcc_dir}/include/c++ -isystem ${gcc_dir}/include/c++/${triple} -femulated-tls")
    string(APPEND link_flags " -fuse-ld=lld -L${gcc_dir} -pthread -Wno-unused-command-line-argument")
else()
    set(CMAKE_C_COMPILER ${triple}-gcc-posix)
    set(CMAKE_CXX_COMPILER ${triple}-g++-posix)
endif()

set(CMAKE_EXE_LINKER_FLAGS_INIT "${link_flags}")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${link_flags}")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${link_flags}")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH /usr/${triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
