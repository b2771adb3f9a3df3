# Reads what the programs print for --help, which comes from their option tables, and calls
# bash.awk's or zsh.awk's functions:
#     begin_program(NAME, MODES)   MODES are the words that its first operand may be, if any
#     add_option(LETTER, NAME, ARGUMENT, VALUES, HELP)
#     end_program()
# VALUES is "files", "folders", "one of WORD...", "list of WORD..." or "".

function spaced(words) {
    gsub(/ \(default\)/, "", words)
    gsub(/,? or |, ?|\|/, " ", words)
    return words
}

# A choice is spelled out in the argument ("cause", "a|b"), in the synopsis ("-g a|b"), or in the
# help: "a (default), b or c", which may follow a colon. Spaces alone may part a list's words.
function values_of(forms, argument, help,    kind, words) {
    kind = argument ~ /,\.\.\.$/ ? "list of " : "one of "
    if (argument ~ "^" WORD "([|,]" WORD ")*$")
        return (argument ~ /,/ ? "list of " : kind) spaced(argument)
    if (match(synopsis, "[[ ](" forms ") " WORD "([|]" WORD ")+")) {
        words = substr(synopsis, RSTART + 1, RLENGTH - 1)
        return kind spaced(substr(words, index(words, " ") + 1))
    }
    words = help
    gsub(/ \(default\)|;.*/, "", words)
    if (sub(/^.*: /, "", words) && kind == "list of " && words ~ "^" WORD "( " WORD ")+$")
        return kind words
    if (words ~ "^" WORD "((, |,? or )" WORD ")+$")
        return kind spaced(words)
    if (argument ~ /^(DIR|FOLDER)/)
        return "folders"
    return argument ~ /^(FILE|CONFIG|INFO|NAMES|BINARY|PREFIX|TRACE)/ ? "files" : ""
}

function take_option(line,    letter, name, argument, forms) {
    letter = substr(line, 3, 1) == "-" ? substr(line, 3, 2) : ""
    line = substr(line, 7)
    name = line
    sub(/ .*/, "", name)
    line = substr(line, length(name) + 1)
    if (match(line, /^ [^ ]+/)) {
        argument = substr(line, 2, RLENGTH - 1)
        line = substr(line, RLENGTH + 1)
    }
    if (line == "")
        getline line
    sub(/^ +/, "", line)
    forms = letter == "" ? name : letter "|" name
    add_option(letter, name, argument, argument == "" ? "" : values_of(forms, argument, line), line)
}

BEGIN { WORD = "[a-z][a-z0-9-]*" }

/^usage: / {
    synopsis = ""
    in_synopsis = 1
    begin_program($2, $3 ~ "^" WORD "([|]" WORD ")+$" ? spaced($3) : "")
}

/^$/ { in_synopsis = 0 }
in_synopsis { synopsis = synopsis $0 }
/^  (-[A-Za-z],|   ) --[a-z]/ { take_option($0) }
/^See .*\(1\)\.$/ { end_program() }
