# From `objdump -p`, for ELF or Mach-O: the address of the binary's first byte as it was linked,
# where its code starts and ends, and whether it is a .dSYM.

function add_code(start, size) {
    if (!code_end)
        code_start = start
    code_end = start + size
}

$1 == "LOAD" {
    start = from_hex($5)
    if (base == "")
        base = start - from_hex($3)
    getline
    if ($6 ~ /x/)
        add_code(start, from_hex($4))
}

$1 ~ /^MH_MAGIC/ && / DSYM / { is_dsym = 1 }
$1 == "segname" { segment = $2 }
$1 == "vmaddr" && segment == "__TEXT" && !code_end { base = from_hex($2) }
$1 == "vmsize" && segment == "__TEXT" && !code_end { add_code(base, from_hex($2)) }

END {
    if (!code_end)
        exit 1
    print to_hex(base), to_hex(code_start), to_hex(code_end), is_dsym + 0
}
