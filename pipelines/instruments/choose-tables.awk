# Reads xctoc's table, and prints the xpaths of the tables to export for SCHEMA in RUN, both from
# the environment. Tables with different filters are parts of one whole, and all are printed.
# Where they would repeat each other's rows, only the one that serves best is.
BEGIN {
    FS = "\t"
    schema = ENVIRON["SCHEMA"]
}

# The least is best, and 0 is a table that may be one of several parts.
function rank(attributes) {
    # App Launch has a second profile, with the same samples and those of waiting threads.
    if (schema ~ /-profile$|^time-sample$/)
        return attributes ~ /record-waiting-threads=1|all-thread-states=YES/ ? 2 : 1
    if (match(attributes, /hangs-threshold=[0-9]+/))
        return 1 + substr(attributes, RSTART + length("hangs-threshold="))
    return schema ~ /^os-(signpost|log)/ && attributes !~ /(^| )(category|subsystem)=/
}

$1 == ENVIRON["RUN"] && $2 == schema {
    all = all $3 "\n"
    own = rank($4)
    if (own > 0 && (best == "" || own < least)) {
        best = $3 "\n"
        least = own
    }
}

END { printf "%s", (best == "" ? all : best) }
