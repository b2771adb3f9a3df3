# Writes the part of the completion for bash that follows complete.bash. See help.awk.

function begin_program(name, modes) {
    programs = programs " " name
    options = ""
    printf "    %s)\n        modes='%s'\n        case $2 in\n", name, modes
}

function add_option(letter, name, argument, values, help) {
    options = options " " name
    if (argument != "")
        printf "        %s) values='%s' ;;\n", (letter == "" ? name : letter " | " name),
               (values == "" ? "anything" : values)
}

function end_program() {
    printf "        esac\n        options='%s'\n        ;;\n", substr(options, 2)
}

BEGIN { print "\n_tabtrace_describe() {\n    case $1 in" }
END { print "    esac\n}\n\ncomplete -o default -F _tabtrace" programs }
