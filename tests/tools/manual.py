"""Reads the commands that a manual page gives as examples."""

import re
from pathlib import Path

ROFF_ESCAPES = {r"\&": "", r"\(aq": "'", r"\(dq": '"', r"\(ga": "`", r"\-": "-", r"\e": "\\"}


def unescape(line: str) -> str:
    return re.sub(r"\\(\(..|.)", lambda found: ROFF_ESCAPES[found[0]], line)


def examples_of(page: Path) -> list[str]:
    return [unescape(line) for line in re.findall(r"(?m)^\.Dl \$ (.*)", page.read_text())]
