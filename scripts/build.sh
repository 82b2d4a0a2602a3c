# Configures and builds CMake presets, each in build/PRESET.

configure() {
    [[ -f build/$1/build.ninja ]] || cmake --preset "$1" --log-level=WARNING >/dev/null
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    say "Building $preset${*:+: $*}"
    configure "$preset"
    cmake --build "build/$preset" --parallel "$(nproc)" ${1:+--target "$@"}
}
