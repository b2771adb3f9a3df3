# Reads what atos or llvm-symbolizer said, and adds symbol, file and line to each row of the file
# ENVIRON["ASKED"], which has a row for each address that it was given.

function answer(symbol, source,    row, line) {
    if ((getline row < ENVIRON["ASKED"]) <= 0)
        exit has_surplus = 1
    if (symbol == "" || symbol == "??")
        return
    if (match(source, /:[0-9]+$/) && source !~ /^\?\?:/ && (tool == "atos" || source !~ /:0$/)) {
        line = substr(source, RSTART + 1)
        source = substr(source, 1, RSTART - 1)
    }
    print row "\t" escape(symbol) "\t" (line == "" ? "" : escape(source)) "\t" line
}

# "main (in App) (/src/main.c:12)", "main (in App) + 40", or the address again.
tool == "atos" {
    cut = index($0, " (in ")
    rest = substr($0, cut)
    source = match(rest, /\) \(.*:[0-9]+\)$/) ? substr(rest, RSTART + 3, RLENGTH - 4) : ""
    answer(cut && $0 !~ /^0x[0-9a-fA-F]+ / ? substr($0, 1, cut - 1) : "", source)
    next
}

# Pairs of lines, from the innermost inlined function to the one that holds the code; then a gap.
$0 == "" {
    sub(/:[0-9]+$/, "", last) # the column
    answer(before_last, last)
}

{
    before_last = last
    last = $0
}

END { exit has_surplus || (getline row < ENVIRON["ASKED"]) > 0 }
