## bench [GROUP...]           Run the benchmark under Wine, and write build/bench.json
install_packages "${windows_packages[@]}" "${wine_packages[@]}"
build x64 losable_bench
start_wine
say "Running the benchmark"
wine build/x64/bin/losable_bench.exe build/bench.json "$@"
