# Runs commands on another Debian release, in a root under build/roots. That gives other versions of
# Wine, and the 32-bit one, without changing the host's packages.

# in_debian RELEASE COMMAND... runs in the checkout, which is mounted at the same path.
in_debian() {
    local folder=$root/build/roots/$1
    if [[ ! -f $folder/.ready ]]; then
        install_packages debootstrap debian-archive-keyring
        say "Making a Debian $1 root in build/roots"
        as_root mkdir -p "$folder"
        as_root debootstrap --variant=minbase "$1" "$folder" >/dev/null
        as_root find /etc/apt/apt.conf.d -iname '*proxy*' -exec cp {} "$folder/etc/apt/apt.conf.d" ';'
        as_root touch "$folder/.ready"
    fi
    local release=$1
    shift
    # The mounts vanish with the namespace, however the command ends.
    as_root unshare --mount --pid --fork bash -ec '
        folder=$1 checkout=$2
        shift 2
        mkdir -p "$folder$checkout"
        mount -t proc proc "$folder/proc"
        mount --rbind /dev "$folder/dev"
        mount --rbind /sys "$folder/sys"
        mount --bind "$checkout" "$folder$checkout"
        chroot "$folder" env -C "$checkout" -u DISPLAY "$@"
    ' bash "$folder" "$root" LANG=C.UTF-8 "LOSABLE_PREFIX=/root/wine-$release" \
        ${LOSABLE_THOROUGH:+LOSABLE_THOROUGH=1} "$@"
}

# on_runtime NAME COMMAND... runs with that runtime's Wine ready.
on_runtime() {
    local name=$1
    shift
    case $name in
        wine10) in_debian trixie ./dev run --with cmake "$@" ;;
        dxvk) in_debian trixie ./dev run --with cmake --dxvk "$@" ;;
        wine8-x86)
            in_debian bookworm sh -c 'dpkg --add-architecture i386'
            in_debian bookworm ./dev run \
                --with "cmake wine32:i386 libgl1:i386 libgl1-mesa-dri:i386 libglx-mesa0:i386" "$@"
            ;;
        *) fail "there is no runtime '$name'. There are: wine10, dxvk and wine8-x86." ;;
    esac
}
