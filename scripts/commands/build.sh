## build PRESET [TARGET...]   Build one CMake preset (x64, x86, clang, asan, tsan)
(($#)) || fail "name a preset: x64, x86, clang, asan or tsan."
case $1 in
    x64) install_packages "${windows_packages[@]}" ;;
    x86) install_packages "${windows_packages[@]}" "${x86_packages[@]}" ;;
    clang) install_packages "${windows_packages[@]}" "${clang_packages[@]}" ;;
    *) install_packages "${native_packages[@]}" ;;
esac
build "$@"
