# shellcheck shell=bash
# The set-up that the project's scripts share. Source it, then:
#
#   configure DIR [CMAKE_ARGUMENT...]   configures the project in DIR, getting whatever that needs
#   build DIR [TARGET...]               builds on every core
#   need_programs PROGRAM:PACKAGE...    installs the Debian package of each program that is missing
#   need_packages PACKAGE...            installs each Debian package that is missing, for scripts that need Debian
#   need_conda_packages DIR PACKAGE...  installs each conda-forge package that the environment DIR lacks
#
# What is installed already comes first, then Debian's packages where apt exists, then a pinned download by CMake.
# Progress goes to standard error, so that a script's standard output is its result alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf 'mullion: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Fails where there is no apt, or no right to use it.
apt_install() {
    have apt-get || return 1
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then
        have sudo || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing with apt: $*"
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the package lists as they are"
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_programs() {
    local pair packages=()
    for pair; do
        have "${pair%%:*}" || packages+=("${pair#*:}")
    done
    [ ${#packages[@]} = 0 ] || apt_install "${packages[@]}" || die "please install ${packages[*]}, then run this again"
}

need_packages() {
    local package packages=()
    for package; do
        [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            packages+=("$package")
    done
    [ ${#packages[@]} = 0 ] || apt_install "${packages[@]}" || die "this needs the Debian packages ${packages[*]}"
}

need_conda_packages() {
    local prefix=$1 package missing=() verb=install tool
    for package in "${@:2}"; do
        compgen -G "$prefix/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    tool=$(type -P micromamba || type -P mamba || type -P conda) ||
        die "this needs micromamba, mamba or conda, to install: ${missing[*]}"
    [ -d "$prefix/conda-meta" ] || verb=create
    say "installing from conda-forge into $prefix: ${missing[*]}"
    "$tool" $verb --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${missing[@]}" >&2
}

configure() {
    local dir=$1 tools=(cmake:cmake) missing
    shift
    [ -n "${CXX:-}" ] || tools+=(c++:g++)
    have make || tools+=(ninja:ninja-build)
    need_programs "${tools[@]}"
    if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi

    cmake -S "$root" -B "$dir" --log-level=WARNING -DMULLION_FETCH_DEPENDENCIES=OFF "$@" >/dev/null
    [ -s "$dir/missing-packages.txt" ] || return 0
    missing=$(sort -u "$dir/missing-packages.txt" | xargs)
    # shellcheck disable=SC2086  # one word for each package
    apt_install $missing || say "apt cannot install $missing here, so the libraries are downloaded into $dir"
    cmake -S "$root" -B "$dir" -DMULLION_FETCH_DEPENDENCIES=ON "$@" >&2
}

build() {
    local dir=$1
    shift
    cmake --build "$dir" --parallel "$jobs" ${1:+--target} "$@" >&2
}
