# Reads a line of `stacksum -v addrs`. It keeps the rows of the heaviest row's library, each with
# its address in the binary as linked, going by the variables `base` and `load`.
function read_sample(    cell, count, i) {
    count = split($0, cell, "\t")
    if (FNR == 1) {
        for (i = 1; i <= count; i++)
            column[cell[i]] = i
        return
    }
    if (FNR == 2)
        library = cell[column["library"]]
    if (cell[column["library"]] != library)
        return
    i = ++sample_count
    if (cell[column["offset"]] != "")
        sample_address[i] = from_hex(cell[column["offset"]]) + from_hex(base)
    else if (load != "")
        sample_address[i] = from_hex(cell[column["addr"]]) - from_hex(load) + from_hex(base)
    else
        sample_address[i] = from_hex(cell[column["addr"]])
    sample_file[i] = cell[column["file"]]
    sample_line[i] = cell[column["line"]]
    sample_weight[i] = cell[column["self"]]
    total_weight += sample_weight[i]
    unit = cell[column["unit"]]
}
