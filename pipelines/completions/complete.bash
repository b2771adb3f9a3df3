# shellcheck shell=bash
# Completion of tabtrace's programs, for bash 3.2 and later.
# _tabtrace_describe PROGRAM OPTION sets its `options` and `modes`, and the option's `values`.

_tabtrace_offer() {
    local choice
    for choice in $1; do
        case $choice in "${word#"$2"}"*) COMPREPLY+=("$2$choice") ;; esac
    done
}

# Where it offers nothing, bash offers files.
_tabtrace() {
    local IFS=' ' options='' modes='' values=''
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    # bash 4 makes three words of --name=value, and bash 3 one.
    case $word in
    --*=*) option=${word%%=*} word=${word#*=} ;;
    =) word= ;;
    *) [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]} ;;
    esac
    _tabtrace_describe "${1##*/}" "$option"
    COMPREPLY=()
    case $values in
    files | folders) return ;;
    'one of '*) _tabtrace_offer "${values#one of }" '' ;;
    'list of '*) _tabtrace_offer "${values#list of }" "${word%"${word##*,}"}" ;;
    '')
        case $word in
        -*) _tabtrace_offer "$options" '' ;;
        *) [ "$COMP_CWORD" -gt 1 ] || _tabtrace_offer "$modes" '' ;;
        esac
        return
        ;;
    esac
    compopt +o default 2>/dev/null || : # bash 3 has no way to offer nothing
}
