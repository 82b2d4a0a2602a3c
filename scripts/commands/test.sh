## test [--full] [--thorough] Run the core's tests natively and the Direct3D tests under Wine
##                            --full adds 32-bit Wine 8, Wine 10, DXVK and a Clang build
##                            --thorough runs the sweeps, histories and soaks whole
full=
timeout=900
for option in "$@"; do
    case $option in
        --full) full=yes ;;
        --thorough) export LOSABLE_THOROUGH=1; timeout=7200 ;;
        *) fail "test has no option $option." ;;
    esac
done
install_packages git "${native_packages[@]}" "${windows_packages[@]}" "${wine_packages[@]}" \
    ${full:+"${x86_packages[@]}" "${clang_packages[@]}"}

ctest=(ctest --output-on-failure --no-tests=error --timeout "$timeout" --test-dir)

for preset in asan tsan; do
    build "$preset"
    say "Testing $preset"
    "${ctest[@]}" "build/$preset"
done
build x64
start_wine
say "Testing x64"
"${ctest[@]}" build/x64
[[ -n $full ]] || exit 0

# What only builds something is the same everywhere, and the roots have no compiler.
build clang
say "Testing the Clang build"
"${ctest[@]}" build/clang -LE builds
build x86
for pair in x86:wine8-x86 x64:wine10 x64:dxvk; do
    say "Testing ${pair%:*} on ${pair#*:}"
    on_runtime "${pair#*:}" "${ctest[@]}" "build/${pair%:*}" -LE builds
done
