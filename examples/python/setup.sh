# shellcheck shell=bash
# The set-up for everything in Python. Source it, then:
#
#   python_environment PACKAGE...   puts a Python with these conda-forge packages first on PATH
#   build_library                   builds the shared library if it is stale, and lets Python import mullion
#
# The environment is made in build/python/env, and grows as it is asked for more. Set MULLION_PYTHON_ENV to the prefix
# of one of your own to have that used as it is. MULLION_ARCHIVE may name a built libmullion.a, to link and not compile.

# shellcheck source=.cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../.cmake/setup.sh"
python_dir=$root/build/python

python_environment() {
    local prefix=${MULLION_PYTHON_ENV:-$python_dir/env}
    [ -n "${MULLION_PYTHON_ENV:-}" ] || need_conda_packages "$prefix" python=3.12 "$@"
    [ -x "$prefix/bin/python" ] || die "there is no bin/python in $prefix"
    export PATH=$prefix/bin:$PATH
    [ ! -d "$prefix/lib/jvm" ] || export JAVA_HOME=$prefix/lib/jvm
}

# Spark needs Java 17 or 21. Prints the package to ask for, unless one of those is there.
java_package() {
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | grep -E 'version "(17|21)[."]' >/dev/null || echo openjdk=21
}

build_library() {
    local source=$root/examples/python/library.cpp compiled=()
    export MULLION_LIBRARY=$python_dir/libmullion.so PYTHONPATH=$root/examples/python${PYTHONPATH:+:$PYTHONPATH}
    if [ -f "$MULLION_LIBRARY" ] && [ -z "$(find "$root/include" "$source" -newer "$MULLION_LIBRARY")" ]; then return; fi
    [ -n "${CXX:-}" ] || need_programs c++:g++
    say "building $MULLION_LIBRARY"
    mkdir -p "$python_dir"
    [ -z "${MULLION_ARCHIVE:-}" ] || compiled=(-DMULLION_COMPILED "$MULLION_ARCHIVE")
    # Under another name first: a running program may have the old library loaded.
    "${CXX:-c++}" -std=c++20 -O2 -shared -fPIC -fvisibility=hidden -pthread -I"$root/include" "$source" \
        ${compiled[@]+"${compiled[@]}"} -o "$MULLION_LIBRARY.$$"
    mv "$MULLION_LIBRARY.$$" "$MULLION_LIBRARY"
}
