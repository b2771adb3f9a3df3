# Keeps the rows of stackname whose address is in the code of a binary that was loaded at `load`.
BEGIN {
    FS = "\t"
    slide = from_hex(load) - from_hex(base)
    start = from_hex(start) + slide
    end = from_hex(end) + slide
}

from_hex($7) >= start && from_hex($7) < end
