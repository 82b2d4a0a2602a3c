## package                    Write dist/x64, dist/x86 and a zip of both
install_packages "${windows_packages[@]}" "${x86_packages[@]}"
rm -rf dist
for preset in x64 x86; do
    build "$preset" src/all tools/all
    cmake --install "build/$preset" --prefix "dist/$preset" --strip >/dev/null
done
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/x64/CMakeCache.txt)
cmake -E chdir dist cmake -E tar cf "losable-$version.zip" --format=zip x64 x86
say "Wrote dist/x64, dist/x86 and dist/losable-$version.zip"
