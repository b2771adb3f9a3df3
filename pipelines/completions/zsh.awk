# Writes the completion for zsh. See help.awk.

# For the inside of single quotes, and then for _arguments.
function escaped(text) {
    gsub(/\[|\]|:|\\/, "\\\\&", text)
    gsub(/'/, "'\"'\"'", text)
    return text
}

function action_for(values) {
    if (values == "files" || values == "folders")
        return values == "files" ? "_files" : "_files -/"
    if (sub(/^one of /, "", values))
        return "(" values ")"
    return sub(/^list of /, "", values) ? "_sequence compadd - " values : " "
}

function begin_program(name, modes) {
    programs = programs " " name
    body = body name ")\n    _arguments -s -S \\\n"
    if (modes != "")
        body = body "        '1:mode:(" modes ")' \\\n"
}

function add_option(letter, name, argument, values, help,    forms, rest) {
    forms = argument == "" ? name : name "="
    if (letter != "")
        forms = "{" letter (argument == "" ? "" : "+") "," forms "}"
    rest = argument == "" ? "" : ":" escaped(argument) ":" action_for(values)
    body = body "        '*'" forms "'[" escaped(help) "]" rest "' \\\n"
}

function end_program() {
    body = body "        '*:file:_files'\n    ;;\n"
}

END { printf "#compdef%s\n\ncase $service in\n%sesac\n", programs, body }
