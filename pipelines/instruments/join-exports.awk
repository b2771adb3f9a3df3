# Joins the exports on stdin into one document with a node for each. Every export counts its ids
# from 1, so each later one is moved up past the ids before it. A record is a tag, and the text
# that follows it.
BEGIN {
    RS = "<"
    printf "<?xml version=\"1.0\"?>\n<trace-query-result>\n"
}

/^trace-query-result/ { offset = next_id + 0 }

/^node[ >]/ { in_node = 1 }

in_node {
    tag = $0
    if (match(tag, / (id|ref)="[0-9]+"/) && RSTART < index(tag, ">") && tag !~ /^row /) {
        start = RSTART + index(substr(tag, RSTART), "\"")
        end = RSTART + RLENGTH - 1
        id = substr(tag, start, end - start) + offset
        if (id >= next_id)
            next_id = id + 1
        tag = substr(tag, 1, start - 1) sprintf("%.0f", id) substr(tag, end)
    }
    printf "<%s", tag
}

/^(\/node|node [^>]*\/)>/ { in_node = 0 }

END { print "</trace-query-result>" }
