# What the other programs here share. Numbers in awk are exact up to 2^53, past any user address.

function from_hex(text,    value, i) {
    text = tolower(text)
    sub(/^0x/, "", text)
    for (i = 1; i <= length(text); i++)
        value = value * 16 + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value + 0
}

# Some awks cut %x at 32 bits.
function to_hex(value,    text) {
    do {
        text = substr("0123456789abcdef", value % 16 + 1, 1) text
        value = int(value / 16)
    } while (value > 0)
    return "0x" text
}

# The cell of tabtrace-tsv(5) for raw text. It needs LC_ALL=C.
function escape(raw,    cell, is_misleading, i) {
    if (!("\t" in escapes)) {
        for (i = 1; i < 256; i++)
            escapes[sprintf("%c", i)] = sprintf("\\x%02x", i)
        escapes["\t"] = "\\t"
        escapes["\r"] = "\\r"
        escapes["\\"] = "\\\\"
        utf8 = "^([\302-\337]|\340[\240-\277]|[\341-\354\356\357][\200-\277]|\355[\200-\237]|" \
            "(\360[\220-\277]|[\361-\363][\200-\277]|\364[\200-\217])[\200-\277])[\200-\277]"
    }
    while (raw != "") {
        is_misleading = cell == "" && raw ~ /^("|#error:)/
        if (!is_misleading && (match(raw, /^[] -[^-~]+/) || match(raw, utf8))) {
            cell = cell substr(raw, 1, RLENGTH)
            raw = substr(raw, RLENGTH + 1)
        } else {
            cell = cell escapes[substr(raw, 1, 1)]
            raw = substr(raw, 2)
        }
    }
    return cell
}
