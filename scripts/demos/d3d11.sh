# Shows a Direct3D 11 scene coming back on three new devices, and fails unless its pictures match.
build x64 demo_d3d11
start_wine --visible

mkdir -p build/demo
wine build/x64/bin/demo_d3d11.exe build/demo || fail "the demo did not end with matching pictures."
say "The source is in examples/demo_d3d11. The pictures are build/demo/d3d11-before.png and d3d11-after.png."
