# shellcheck shell=sh
# What the scripts share with the filters: messages, exit statuses and the version.
# A script sets `share` to this folder before it reads this file.

program=${0##*/}
# shellcheck disable=SC2034 # for the scripts
newline='
'
# The filters are beside an installed script, and in build/bin for one in the source tree.
# A folder that is on PATH keeps its place, or /usr/bin would get ahead of the user's own adb.
case :$PATH: in
*":$(dirname "$0"):"*) PATH=${share:?}/../build/bin:$PATH ;;
*) PATH=$(dirname "$0"):${share:?}/../build/bin:$PATH ;;
esac

warning() {
    printf '%s: warning: %s\n' "$program" "$*" >&2
}

fail() {
    printf '%s: %s\n' "$program" "$*" >&2
    exit 1
}

fail_usage() {
    printf "%s: %s\nTry '%s --help'.\n" "$program" "$*" "$program" >&2
    exit 2
}

show_version() {
    echo "$program (tabtrace) 0.2.0"
    exit 0
}

# Also for the programs started afterwards, which Ctrl-C would reach too.
ignore_signals() {
    trap '' HUP INT TERM
}

# So that the trap on EXIT runs.
exit_on_signals() {
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 141' PIPE
    trap 'exit 143' TERM
}

fail_temporary() {
    fail "cannot write in ${TMPDIR:-/tmp}; set TMPDIR to a writable folder with room"
}

# usage: open_temporary WRITER READER...
# Opens these descriptors on a new file without a name, of which even kill -9 leaves nothing.
# A shell cannot rewind, so each pass over the file takes a reader.
open_temporary() {
    temporary=$(mktemp "${TMPDIR:-/tmp}/tabtrace.XXXXXX" 2>/dev/null) || fail_temporary
    eval "exec $1>\"\$temporary\""
    shift
    for reader; do eval "exec $reader<\"\$temporary\""; done
    rm -f -- "$temporary"
}

# usage: quantity TEXT 'UNIT FACTOR ...' LEAST MOST
quantity() {
    TEXT=$1 LC_ALL=C awk -v units="$2" -v least="$3" -v most="$4" 'BEGIN {
        unit = tolower(ENVIRON["TEXT"])
        if (!sub(/^([0-9]+\.?[0-9]*|\.[0-9]+) ?/, "", unit)) exit 1
        for (i = split(units, words, " "); i > 0; i -= 2)
            if (words[i - 1] == unit) value = ENVIRON["TEXT"] * words[i]
        if (value < least + 0 || value > most + 0) exit 1
        printf "%.0f\n", value
    }'
}

# The value of --time.
milliseconds() {
    quantity "$1" 'ns 1e-6 us 1e-3 ms 1 s 1e3 m 6e4 min 6e4 h 36e5' 1 864e5 ||
        fail_usage "--time: '$1' is not a duration from 1ms to 24h, such as 20s or 2min"
}

# usage: read_command_line 'OPTIONS THAT HAVE A VALUE' "$@"
# Calls the script's show_help, take_option NAME [VALUE] and take_operand WORD.
read_command_line() {
    with_value=" $1 "
    shift
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) show_help ;;
        --version) show_version ;;
        --) break ;;
        '-['*) take_operand "$1" ;; # an Objective-C method
        -?*)
            case $1 in
            --*=*) option=${1%%=*} value=${1#*=} ;;
            --*) option=$1 value= ;;
            *) option=${1%"${1#??}"} value=${1#??} ;;
            esac
            case $with_value in
            *" $option "*)
                [ "$option" != "$1" ] || [ $# -eq 1 ] || { shift && value=$1; }
                [ -n "$value" ] || fail_usage "$option needs a value"
                take_option "$option" "$value"
                ;;
            *) take_option "$1" ;;
            esac
            ;;
        *) take_operand "$1" ;;
        esac
        shift
    done
    while [ $# -gt 1 ]; do
        shift
        take_operand "$1"
    done
}
