# Turns `objdump -d` of one function, which ends at the address `end`, into rows for annotate.awk.
match($0, /^ *[0-9a-f]+:[ \t]/) {
    address = substr($0, 1, RLENGTH - 2)
    text = substr($0, RLENGTH + 1)
    sub(/^ */, "", address)
    gsub(/[ \t]+/, " ", text)
    gsub(/^ | $/, "", text)
    address = to_hex(from_hex(address))
    print address "\t" escape(text) "\t" end "\t" address "\t"
}
