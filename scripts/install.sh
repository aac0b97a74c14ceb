#!/usr/bin/env bash
# Installs, with the system's package manager, those of the named tools that are missing.
set -euo pipefail

# Whether a driver whose name has the given word is registered, and its library is still there.
is_registered() {
    local entry library
    for entry in "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*"$1"*.icd; do
        library=$(tr -d '[:space:]' <"$entry") || continue
        case $library in
        "") ;;
        */*) [ ! -e "$library" ] || return 0 ;;
        *) ! can_load "$library" || return 0 ;;
        esac
    done
    return 1
}

can_load() {
    local folders folder
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
    [ ! -e "$(PATH=$PATH:/sbin ldconfig -p | awk -v name="$1" '$1 == name { path = $NF } END { print path }')" ] ||
        return 0
    for folder in "${folders[@]}" /usr/lib /usr/lib64 /usr/lib/*-linux-gnu*; do
        [ ! -e "$folder/$1" ] || return 0
    done
    return 1
}

is_installed() {
    case $1 in
    driver) [ "$(uname)" = Darwin ] || [ -n "${OCL_ICD_FILENAMES:-}${OPENCL_DYLIB_PATH:-}" ] || is_registered "" ;;
    # The simulated board forwards to PoCL, whatever other driver there is.
    pocl) [ "$(uname)" = Darwin ] || is_registered pocl ;;
    cc) command -v cc && command -v c++ ;;
    geos) command -v geos-config && command -v pkg-config ;;
    venv) python3 -c 'import ensurepip' ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

packages() {
    case $1:$2 in
    apt-get:driver | apt-get:pocl) echo pocl-opencl-icd ocl-icd-libopencl1 ;;
    apt-get:geos) echo libgeos-dev pkg-config ;;
    apt-get:venv) echo python3-venv ;;
    apt-get:cc) echo build-essential ;;
    apt-get:sqlite3) echo sqlite3 ;;
    dnf:cc) echo gcc gcc-c++ ;;
    dnf:geos) echo geos-devel pkgconf-pkg-config ;;
    dnf:clang-format) echo clang-tools-extra ;;
    pacman:clang-format) echo clang ;;
    pacman:venv | brew:venv) echo python ;;
    *:driver | *:pocl) echo pocl ocl-icd ;;
    *:geos) echo geos pkgconf ;;
    *:sqlite3) echo sqlite ;;
    *:venv) echo python3 ;;
    *:cc) echo gcc ;;
    *) echo "$2" ;;
    esac
}

if ! command -v cargo >/dev/null; then
    echo "error: Rust is not installed; see https://rustup.rs" >&2
    exit 1
fi

missing=()
for tool in "$@"; do
    is_installed "$tool" || missing+=("$tool")
done
[ ${#missing[@]} -gt 0 ] || exit 0

for manager in apt-get dnf pacman brew ""; do
    ! command -v "$manager" >/dev/null || break
done
if [ -z "$manager" ]; then
    echo "error: no known package manager; please install: ${missing[*]}" >&2
    exit 1
fi

wanted=()
for tool in "${missing[@]}"; do
    read -ra names <<<"$(packages "$manager" "$tool")"
    wanted+=("${names[@]}")
done
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")

echo "Installing ${wanted[*]} with $manager"
case $manager in
apt-get)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "${wanted[@]}"
    ;;
dnf) "${as_root[@]}" dnf install -y "${wanted[@]}" ;;
pacman) "${as_root[@]}" pacman -S --needed --noconfirm "${wanted[@]}" ;;
brew) brew install "${wanted[@]}" ;;
esac
