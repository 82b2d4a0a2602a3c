## run [--on RUNTIME] CMD...  Run a command with Wine ready: ./dev run wine build/x64/bin/NAME.exe
extra_packages=()
dxvk=
while [[ ${1:-} == --* ]]; do
    case $1 in
        --on) on_runtime "${@:2}"; exit ;;
        --with) read -ra extra_packages <<<"$2"; shift ;;
        --dxvk) dxvk=yes ;;
        *) fail "run has no option $1." ;;
    esac
    shift
done
(($#)) || fail "name a command to run."
install_packages "${wine_packages[@]}" "${extra_packages[@]}" ${dxvk:+dxvk-wine64 mesa-vulkan-drivers}
[[ -z $dxvk ]] || LOSABLE_PREFIX=${LOSABLE_PREFIX:-$root/build/wine}-dxvk
start_wine
[[ -z $dxvk ]] || use_dxvk
"$@"
