## test                       Run the core's tests natively and the Direct3D tests under Wine
install_packages git "${native_packages[@]}" "${windows_packages[@]}" "${wine_packages[@]}"

run_tests() {
    say "Testing $1"
    ctest --test-dir "build/$1" --output-on-failure --no-tests=error --timeout 600
}

for preset in asan tsan; do
    build "$preset"
    run_tests "$preset"
done
build x64
start_wine
run_tests x64
