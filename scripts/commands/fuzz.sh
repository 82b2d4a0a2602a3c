## fuzz [SECONDS]             Fuzz the report and settings readers, for ten minutes unless told
[[ ${1:-600} =~ ^[1-9][0-9]*$ ]] || fail "give the time in whole seconds."
install_packages "${native_packages[@]}" "${clang_packages[@]}" libclang-rt-19-dev
build fuzz fuzz_report fuzz_settings

# Each run goes on from the inputs that the last one found.
for reader in report settings; do
    say "Fuzzing the $reader reader"
    mkdir -p "build/fuzz/corpus/$reader"
    "build/fuzz/bin/fuzz_$reader" -max_total_time=$(((${1:-600} + 1) / 2)) -timeout=5 -max_len=16384 \
        -verbosity=0 -print_final_stats=1 -artifact_prefix="build/fuzz/$reader-" \
        "build/fuzz/corpus/$reader" tests/report/samples
done
