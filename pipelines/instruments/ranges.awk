# Reads the table of `stacksum -v addrs`, and then `objdump -t`. Writes the start and end of each
# function that may hold a sample, which is at its instruction or one past it.

FILENAME == ARGV[1] {
    read_sample()
    next
}

/^[0-9a-f]+ .* F / && !/\*UND\*/ {
    starts[++function_count] = from_hex($1)
    # ELF gives a size after the tab. In Mach-O a function ends where the next one starts.
    if (match($0, /\t[0-9a-f]+ /))
        sizes[function_count] = from_hex(substr($0, RSTART + 1, RLENGTH - 2))
}

function write_range(address,    i, start, size, end) {
    start = -1
    end = from_hex(code_end)
    for (i = 1; i <= function_count; i++) {
        if (starts[i] <= address && starts[i] > start) {
            start = starts[i]
            size = sizes[i]
        } else if (starts[i] > address && starts[i] < end) {
            end = starts[i]
        }
    }
    if (size)
        end = start + size
    if (start >= 0 && address < end) {
        print to_hex(start), to_hex(end)
        range_starts[++range_count] = start
        range_ends[range_count] = end
    }
}

function cover(address,    i) {
    for (i = 1; i <= range_count; i++)
        if (address >= range_starts[i] && address < range_ends[i])
            return
    write_range(address)
}

END {
    for (sample = 1; sample <= sample_count; sample++) {
        cover(sample_address[sample] - 1)
        cover(sample_address[sample])
    }
}
