"""Short ways to state the figures that a summary should have."""


def cells(rows, names):
    """A string per row: the named cells, separated by spaces."""
    return [" ".join(row[name] for name in names.split()) for row in rows]


def micros(cell):
    """A cell of three decimals as an exact integer: mJ as µJ, or ms as µs."""
    return int(cell.replace(".", ""))
