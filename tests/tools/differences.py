"""Decides whether a result equals the release's, but for added columns and the listed changes."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Callable, NamedTuple

Row = list[bytes]
CHANGE = re.compile(r"(wording|columns) \S+|(added|rows) \w+=.*|order|answered|all")
END = [b""]  # what follows the last newline


class Result(NamedTuple):
    status: int
    output: bytes


class Change(NamedTuple):
    place: str
    command: str
    input: str
    kind: str
    argument: str

    def covers(self, command: str, name: str) -> bool:
        return all(
            any(fnmatchcase(text, glob) for glob in globs.split(" or "))
            for text, globs in ((command, self.command), (name, self.input))
        )


def read_changes(path: Path) -> list[Change]:
    changes = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line or line.startswith(("#", "command\t")):
            continue
        cells = line.split("\t")
        if len(cells) != 4 or not all(cells):
            raise SystemExit(f"{path}:{number}: give a command, an input, a change and a reason")
        kind, _, argument = cells[2].partition(" ")
        if not CHANGE.fullmatch(cells[2]):
            raise SystemExit(f"{path}:{number}: '{cells[2]}' is no change; see the top of the file")
        changes.append(Change(f"{path}:{number}", cells[0], cells[1], kind, argument))
    return changes


def row_test(header: Row, changes: list[Change], kind: str) -> Callable[[Row], bool]:
    """Whether a row matches the COLUMN=GLOB of any change of that kind."""
    pairs = [change.argument.encode().split(b"=", 1) for change in changes if change.kind == kind]
    tests = [(header.index(name), glob) for name, glob in pairs if name in header]
    return lambda row: any(at < len(row) and fnmatchcase(row[at], glob) for at, glob in tests)


def describe(header: Row, old: Row, new: Row) -> str:
    def show(cells: Row) -> str:
        return b" | ".join(filter(None, cells)).decode(errors="replace")[:300]

    if old == new:
        return "the last newline was lost"
    if END in (old, new):
        return f"a row was added: {show(new)}" if old == END else f"a row was lost: {show(old)}"
    names = [name for name, was, now in zip(header, old, new) if was != now]
    return f"a row differs in {show(names)}\n    was: {show(old)}\n    now: {show(new)}"


def table_difference(old: bytes, new: bytes, changes: list[Change]) -> str | None:
    header, new_header = (text.partition(b"\n")[0].split(b"\t") for text in (old, new))
    if new_header[: len(header)] != header:
        return "in the first line, " + describe(header, header, new_header)
    free = [each.argument for each in changes if each.kind in ("wording", "columns")]
    masked = [at for at, name in enumerate(header) if name in ",".join(free).encode().split(b",")]
    is_added, is_corrected = (row_test(header, changes, kind) for kind in ("added", "rows"))

    def rows(text: bytes, width: int) -> list[tuple[Row, bool]]:
        """The cells to compare of each row, and whether it may be new."""
        kept = []
        for line in text.split(b"\n")[1:]:
            row = line.split(b"\t")
            if row != END and is_corrected(row):
                continue
            may_be_new = is_added(row)
            if len(row) == width:
                del row[len(header) :]
                for at in masked:
                    row[at] = b""
            kept.append((row, may_be_new))
        return sorted(kept) if any(change.kind == "order" for change in changes) else kept

    remaining = (row for row, _ in rows(old, len(header)))
    wanted = next(remaining, None)
    for row, may_be_new in rows(new, len(new_header)):
        if row == wanted:
            wanted = next(remaining, None)
        elif not may_be_new:
            return describe(header, wanted or END, row)
    return None if wanted is None else describe(header, wanted, END)


def difference(old: Result, new: Result, changes: list[Change]) -> str | None:
    """The first difference that the changes do not allow, in words."""
    if old == new or any(change.kind == "all" for change in changes):
        return None
    if (old.status, new.status) == (1, 0) and any(each.kind == "answered" for each in changes):
        return None
    if old.status != new.status:
        return f"the exit status was {old.status}, and is {new.status}"
    return table_difference(old.output, new.output, changes)


def needed(old: Result, new: Result, changes: list[Change]) -> list[Change]:
    """Of changes that allow the result, a set from which none can be left out."""
    for change in [each for each in changes if each.kind != "wording"]:
        others = [each for each in changes if each != change]
        if not difference(old, new, others):
            changes = others
    return changes
