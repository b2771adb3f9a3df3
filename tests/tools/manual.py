"""Reads the commands that a manual page gives as examples."""

import re
from pathlib import Path

ROFF_ESCAPES = {r"\&": "", r"\(aq": "'", r"\(dq": '"', r"\(ga": "`", r"\-": "-", r"\e": "\\"}


def examples_of(page: Path) -> list[str]:
    lines = re.findall(r"(?m)^\.Dl \$ (.*)", page.read_text())
    return [re.sub(r"\\(\(..|.)", lambda found: ROFF_ESCAPES[found[0]], line) for line in lines]
