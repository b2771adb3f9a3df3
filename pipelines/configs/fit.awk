# Fits a Perfetto config to one phone. Of its comments, only "# if known" stays.
# From the environment:
#   API          the phone's level; a line marked "# API N" needs at least N
#   CATEGORIES   what `atrace --list_categories` printed, if anything
#   PACKAGE      replaces the string "PACKAGE", unless empty
#   DURATION_MS  replaces duration_ms, unless empty
#   SIZE_KB      replaces the first size_kb, unless empty

BEGIN {
    count = split(ENVIRON["CATEGORIES"], lines, "\n")
    for (i = 1; i <= count; i++)
        if (split(lines[i], words, " ") > 1 && words[2] == "-") {
            listed["\"" words[1] "\""] = 1
            has_list = 1
        }
    if (ENVIRON["DURATION_MS"] != "")
        print "duration_ms: " ENVIRON["DURATION_MS"]
    size_kb = ENVIRON["SIZE_KB"]
}

NR == 1 { sub(/^\357\273\277/, "") }
{ sub(/[ \t\r]+$/, "") }

/# *API [0-9]+$/ && ENVIRON["API"] + 0 < $NF + 0 { next }

{
    mark = ($0 ~ /# *if known$/) ? "  # if known" : ""
    sub(/^[ \t]*#.*|[ \t]*#[^"]*$/, "")
}

# One category that the phone lacks can cost all the others.
$1 == "atrace_categories:" && NF == 2 && has_list && !($2 in listed) {
    print "# lacks " $2
    next
}

# A data source may have a duration of its own, which is indented.
ENVIRON["DURATION_MS"] != "" { sub(/^duration_ms *: *[0-9]+/, "") }

size_kb != "" && match($0, /(^|[ \t{])size_kb *: *[0-9]+/) {
    field = substr($0, RSTART, RLENGTH)
    sub(/[0-9]+$/, size_kb, field)
    $0 = substr($0, 1, RSTART - 1) field substr($0, RSTART + RLENGTH)
    size_kb = ""
}

ENVIRON["PACKAGE"] != "" { gsub(/"PACKAGE"/, "\"" ENVIRON["PACKAGE"] "\"") }

# A data source is held until its braces close. Before v54, Perfetto divides by zero if
# linux.sys_stats has nothing to poll, which ends the daemon that records ftrace too.
NF > 0 {
    held = held $0 mark "\n"
    depth += gsub(/[{]/, "{") - gsub(/[}]/, "}")
    if (depth <= 0 && $0 !~ /data_sources *:?$/) {
        if (held !~ /"linux\.sys_stats"/ || held ~ /_period_ms *: *[1-9]|name.*name/)
            printf "%s", held
        held = ""
    }
}

END { printf "%s", held }
