## demo [NAME]                Show a scene surviving real losses, or another demo from scripts/demos/
name=${1:-d3d9}
[[ -f scripts/demos/$name.sh ]] ||
    fail "there is no demo '$name'. There are: $(basename -s .sh scripts/demos/*.sh | xargs)."
install_packages "${windows_packages[@]}" "${wine_packages[@]}"
source "scripts/demos/$name.sh"
