# shellcheck shell=sh
# What xct-symbolize and stack-annotate need to know of a binary. They run with LC_ALL=C.

# usage: run_awk NAME ARGUMENT...
run_awk() {
    awk_program=${share:?}/instruments/$1.awk
    shift
    awk -f "$share/instruments/common.awk" -f "$awk_program" "$@"
}

# Sets `binary` to the file that BINARY[@LOAD_ADDRESS] means, and `load` to 0xHEX or nothing.
split_binary() {
    binary=$1 load=''
    if [ ! -e "$1" ] && [ "${1%@*}" != "$1" ]; then
        binary=${1%@*} load=${1##*@}
        load=${load#0[xX]}
        printf '%s\n' "$load" | grep -Eqx '[0-9a-fA-F]{1,16}' ||
            fail_usage "'$1' is no file, and what follows its @ is no address such as 0x104f00000"
        load=0x$load
    fi
    case $binary in -*) binary=./$binary ;; esac
    app=${binary%/}
    name=$(basename "${app%.*}")
    for file in "$app"/Contents/Resources/DWARF/* "$app/Contents/MacOS/$name" "$app/$name"; do
        [ -f "$binary" ] || [ ! -f "$file" ] || binary=$file
    done
    [ -f "$binary" ] || fail "$binary: there is no such binary; give a program, library or .dSYM"
}

# Sets `objdump` to one that reads the binary. GNU's knows only its own machine's kind.
# A universal binary is refused, since nothing says which of its architectures ran.
find_objdump() {
    od -A n -t x1 -N 3 "$1" | grep -q 'ca *fe *ba' && return 1
    for objdump in objdump llvm-objdump; do
        "$objdump" -h "$1" >/dev/null 2>&1 || continue
        "$objdump" -f "$1" 2>/dev/null | grep -q UNKNOWN || return 0
    done
    return 1
}

# Sets `base` to the address that the binary was linked for, and `code_start` and `code_end`.
# `is_dsym` is 1 if the file only describes that code, and does not hold it.
read_segments() {
    find_objdump "$1" && segments=$("$objdump" -p "$1" | run_awk segments) || return
    # shellcheck disable=SC2034 # for the caller
    IFS=' ' read -r base code_start code_end is_dsym <<END
$segments
END
}
