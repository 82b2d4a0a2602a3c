## run COMMAND [ARGS...]      Run a command with Wine ready: ./dev run wine build/x64/bin/NAME.exe
(($#)) || fail "name a command to run."
install_packages "${wine_packages[@]}"
start_wine
"$@"
