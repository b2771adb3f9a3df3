# Reads the table of `stacksum -v addrs`, and then a table of instructions in order: stack_addr,
# text, function_end, stack and stack_sources. Writes a row for each source line or instruction.
BEGIN {
    FS = OFS = "\t"
    MAX_LINE = 10000000
    STATUS_NO_LINES = 4
}

FILENAME == ARGV[1] {
    read_sample()
    next
}

FNR > 1 {
    i = ++count
    hex[i] = $1
    address[i] = from_hex($1)
    text[i] = $2
    function_end[i] = from_hex($3)
    is_start[$1] = 1
    if (match($5, /:[0-9]+$/)) {
        file[i] = substr($5, 1, RSTART - 1)
        line[i] = substr($5, RSTART + 1)
        gsub(/\\x3b/, ";", file[i])
        gsub(/\\x60/, "`", file[i])
    }
}

function warn(message) {
    print "stack-annotate: warning: " message | "cat >&2"
}

# The leaf address of a time profile is one past its instruction, and that of a raw sample is not.
# The right reading is the one that puts more addresses at the starts of instructions.
function find_overshoot(    i, exact, past) {
    for (i = 1; i <= sample_count; i++) {
        exact += to_hex(sample_address[i]) in is_start
        past += sample_address[i] > 0 && to_hex(sample_address[i] - 1) in is_start
    }
    if (count && exact < sample_count && past < sample_count)
        warn("some samples are not at an instruction; check the build, and its load address")
    return past > 0 && past >= exact
}

# The instruction that holds an address, or 0.
function find_instruction(at,    low, high, middle) {
    low = 0
    for (high = count; low < high;) {
        middle = int((low + high + 1) / 2)
        if (address[middle] <= at)
            low = middle
        else
            high = middle - 1
    }
    return low && at < function_end[low] ? low : 0
}

# A sample's own line comes before the binary's, which may have been rebuilt since.
function place_samples(    overshoot, i, at) {
    overshoot = find_overshoot()
    for (i = 1; i <= sample_count; i++) {
        at = find_instruction(sample_address[i] - overshoot)
        instruction_weight[at] += sample_weight[i]
        if (at)
            is_sampled[to_hex(function_end[at])] = 1
        if (sample_file[i] == "") {
            sample_file[i] = file[at]
            sample_line[i] = line[at]
        } else if (at && file[at] == "") {
            file[at] = sample_file[i]
            line[at] = sample_line[i]
        }
    }
}

function figures(weight,    share) {
    share = total_weight ? sprintf("%.3f", 100 * weight / total_weight) : ""
    return sprintf("%.0f\t%s\t%s", weight, share, unit)
}

function write_instructions(    i) {
    print "addr", "file", "line", "self", "share_pct", "unit", "text"
    for (i = 1; i <= count; i++)
        if (to_hex(function_end[i]) in is_sampled)
            print hex[i], file[i], line[i], figures(instruction_weight[i]), text[i]
    if (instruction_weight[0])
        print "", "", "", figures(instruction_weight[0]), "(outside the code)"
}

function add_line(path, number, weight) {
    if (path == "" || number + 0 < 1 || number + 0 > MAX_LINE) {
        weight_without_line += weight
        return
    }
    number += 0
    if (!(path in first_line)) {
        paths[++path_count] = path
        first_line[path] = last_line[path] = number
    }
    if (number < first_line[path])
        first_line[path] = number
    if (number > last_line[path])
        last_line[path] = number
    line_weight[path, number] += weight
}

# The path goes to the shell in single quotes, so that it stays text.
function is_file(path,    parts, part_count, quoted, i) {
    part_count = split(path, parts, "'")
    for (i = 1; i <= part_count; i++)
        quoted = quoted (i > 1 ? "\\'" : "") "'" parts[i] "'"
    return system("test -f " quoted " && test -r " quoted) == 0
}

# The file under SOURCE_FOLDER that has the longest end of the path, or else the path itself.
function find_source(path,    folder, rest) {
    folder = ENVIRON["SOURCE_FOLDER"]
    for (rest = "/" path; folder != "" && sub(/^[^\/]*\//, "", rest);)
        if (is_file(folder "/" rest))
            return folder "/" rest
    if (path !~ /^\//)
        path = "./" path
    return is_file(path) ? path : ""
}

function write_file(path,    source, number, code, has_code) {
    source = find_source(path)
    if (source == "")
        warn("cannot read " path "; name the folder of the sources with -s")
    for (number = 1; number <= last_line[path]; number++) {
        has_code = source != "" && (getline code < source) > 0
        if (number < first_line[path] || !(has_code || (path, number) in line_weight))
            continue
        sub(/\r$/, "", code)
        print path, number, figures(line_weight[path, number]), has_code ? escape(untab(code)) : ""
    }
    if (source != "")
        close(source)
}

function untab(code,    at) {
    while ((at = index(code, "\t")))
        code = substr(code, 1, at - 1) substr("        ", (at - 1) % 8 + 1) substr(code, at + 1)
    return code
}

function write_lines(    i) {
    for (i = 1; i <= sample_count; i++)
        add_line(sample_file[i], sample_line[i], sample_weight[i])
    if (!path_count)
        exit STATUS_NO_LINES
    for (i = 1; i <= count; i++)
        if (to_hex(function_end[i]) in is_sampled)
            add_line(file[i], line[i], 0)
    print "file", "line", "self", "share_pct", "unit", "text"
    for (i = 1; i <= path_count; i++)
        write_file(paths[i])
    if (weight_without_line)
        print "", "", figures(weight_without_line), "(no source line)"
}

END {
    place_samples()
    if (view == "instructions")
        write_instructions()
    else
        write_lines()
}
