#!/bin/sh
# compile.sh REWRITER SOURCE OBJECT [COMPILER FLAGS]
#
# Compiles unmodified CUDA C for the simulator, with the compiler in $CXX. Writes OBJECT, and the
# files it was made from to OBJECT.d. Link it with `$CXX -no-pie OBJECT libsim.a -lm`.
#
# Exits with 0, 1 (the program does not build), 2 (a fault of the machine) or 3 (the program needs
# a feature that the simulator lacks, named in a line `PATH:LINE: unsupported: NAME`).

here=$(dirname -- "$0")
rewriter=$1 source=$2 object=$3
shift 3
CXX=${CXX:-c++}
log=$object.log
export LC_ALL=C # the compiler's messages are searched, so they must be in English
# A cluster's CUDA module puts the real headers on CPATH, which is searched before the simulator's.
[ -z "${CPATH-}" ] || export CPLUS_INCLUDE_PATH="$CPATH${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}"
unset CPATH
trap 'rm -f -- "$object.ii" "$object.host.ii" "$object.host.d" "$object.sim.ii" "$log"' EXIT
rm -f -- "$object"

preprocess() {
    "$CXX" -E -x c++ -std=gnu++17 -U_FORTIFY_SOURCE -D__CUDACC__ -D__NVCC__ \
        -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -isystem "$here/include" \
        -include "$here/include/sim_prelude.h" -MD -MF "$object.d" -MQ "$object" \
        "$@" "$source" >"$object.ii" 2>"$log"
}

stop_if_unsupported() {
    awk -f "$here/unsupported.awk" "$here/unsupported.txt" "$@" >&2 && exit 3
}

# A name or a header that the compiler misses may be real CUDA, and so no fault of the program.
fail() {
    stop_if_unsupported "$object.ii" "$log"
    cat -- "$log" >&2
    exit "$(($1 == 1 ? 1 : 2))"
}

host_text=
if ! preprocess "$@" -DSIM_ONE_PASS; then
    host_text=$object.host.ii
    preprocess "$@" || fail $?
    mv -- "$object.ii" "$host_text"
    mv -- "$object.d" "$object.host.d"
    preprocess "$@" -D__CUDA_ARCH__=900 || fail $?
    cat -- "$object.host.d" >>"$object.d"
fi
stop_if_unsupported "$object.ii"
"$rewriter" "$object.ii" ${host_text:+"$host_text"} >"$object.sim.ii"
status=$?
cat -- "$log" >&2
[ $status = 0 ] || exit "$((status > 3 ? 2 : status))"

# Optimisation would invent races and drop bad loads. The sanitizers' libraries are never linked:
# the simulator's runtime defines the hooks that they call.
flags="-std=gnu++17 -O0 -g -gdwarf-4 -fno-pie -fno-omit-frame-pointer -fno-builtin
    -fno-stack-protector -fsanitize=thread,alignment,integer-divide-by-zero
    -fsanitize-coverage=trace-pc -Wall -Wno-unknown-pragmas -Wno-sign-compare -Wno-unused-function
    -Wno-narrowing -Wno-register -Wno-char-subscripts"
gcc_flags="-fsanitize=bounds --param=tsan-instrument-func-entry-exit=0
    --param=tsan-distinguish-volatile=1 -Wno-ignored-attributes"
# An unset local gets the same junk in every run, and never a lucky zero.
junk=-ftrivial-auto-var-init=pattern

case $(sed -n '/^#pragma sim_compiler /{s///p;q;}' "$object.ii") in
# clang would quote the rewritten line, where gcc quotes the student's.
clang) flags="$flags $junk -fsanitize=array-bounds -mllvm -tsan-instrument-read-before-write
    -mllvm -tsan-instrument-func-entry-exit=0 -mllvm -tsan-distinguish-volatile=1
    -fno-strict-return -fno-caret-diagnostics
    -Wno-parentheses-equality -Wno-self-assign -Wno-invalid-source-encoding -Wno-missing-braces
    -Wno-unused-command-line-argument -Wno-implicit-const-int-float-conversion" ;;
gcc) flags="$flags $gcc_flags $junk" ;;
*) flags="$flags $gcc_flags" ;;
esac

# shellcheck disable=SC2086 # the flags are words
"$CXX" -c -pipe $flags "$@" "$object.sim.ii" -o "$object" 2>"$log" || fail $?
cat -- "$log" >&2

# The libraries are not instrumented, so the runtime stands in for these, and for new and delete.
renames=
for name in memcpy memmove memset printf puts putchar malloc calloc realloc free __assert_fail \
    modf modff frexp frexpf _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm; do
    renames="$renames --redefine-sym $name=sim_hook_$name"
done
# shellcheck disable=SC2086
objcopy $renames "$object" || exit 2
