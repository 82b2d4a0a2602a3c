build x64 losable_demo
start_wine --visible
say "Running the demo"
mkdir -p build/demo
wine build/x64/bin/losable_demo.exe build/demo
