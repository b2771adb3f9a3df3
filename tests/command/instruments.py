"""Builds small Instruments exports, and reads any export with a general XML library."""

import re
import xml.etree.ElementTree as ET
from xml.sax.saxutils import escape as escape_xml
from xml.sax.saxutils import quoteattr

THREAD = (
    '<thread id="901" fmt="Main Thread 0x2a (App, pid: 7)"><tid id="902" fmt="0x2a">42</tid>'
    '<process id="903" fmt="App (7)"><pid id="904" fmt="7">7</pid></process></thread>'
)
CODES = {"time-sample-kind", "process-uid", "os-signpost-identifier", "sockaddr"}
UNITS = {"weight": "ns", "cycle-weight": "cycles", "pmc-event": "events"}


def cell(tag, text, fmt=None, id=None):
    attributes = "" if id is None else f' id="{id}"'
    attributes += "" if fmt is None else f" fmt={quoteattr(fmt)}"
    return f"<{tag}{attributes}>{escape_xml(str(text))}</{tag}>"


def schema(columns, name="test"):
    """`columns` is "mnemonic:type ..."."""
    cols = "".join(
        f"<col><mnemonic>{mnemonic}</mnemonic><engineering-type>{kind}</engineering-type></col>"
        for mnemonic, kind in (column.split(":") for column in columns.split())
    )
    return f'<schema name="{name}">{cols}</schema>'


def node(columns, *rows, name="test"):
    """Each row is on a line of its own. With no columns there is no schema."""
    start = "<node xpath='//trace-toc[1]'>" + (schema(columns, name) if columns else "") + "\n"
    return start + "".join(f"<row>{row}</row>\n" for row in rows) + "</node>\n"


def document(*nodes):
    return f'<?xml version="1.0"?>\n<trace-query-result>\n{"".join(nodes)}</trace-query-result>\n'


def export(columns, *rows):
    """The first row is on line 4."""
    return document(node(columns, *rows))


def write_trace(test, folder, tables):
    """A trace for the mock of xctrace, from {the attributes of a table: its export}."""
    data = "".join(f"<table {attributes}/>" for attributes in tables)
    test.write(
        f"{folder}/toc.xml", f'<trace-toc><run number="1"><data>{data}</data></run></trace-toc>'
    )
    index = ""
    for number, xml in enumerate(tables.values(), 1):
        test.write(f"{folder}/{number}", xml.replace("//trace-toc[1]", f"//table[{number}]"))
        index += f'{number} /trace-toc/run[@number="1"]/data/table[{number}]\n'
    test.write(f"{folder}/tables", index)


def escape(text, also=""):
    for raw, escaped in {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}.items():
        text = text.replace(raw, escaped)
    return re.sub(f'^"|[\x7f{also}]', lambda match: f"\\x{ord(match[0]):02x}", text)


class Reading:
    """The table that an export of one node stands for, worked out from its tree."""

    def __init__(self, text):
        root = ET.fromstring(text.replace(' resident-%="', ' resident-pct="'))
        self.ids = {element.get("id"): element for element in root.iter() if element.get("id")}
        self.columns = [
            (col.findtext("mnemonic").lower().replace("-", "_"), col.findtext("engineering-type"))
            for col in root.iter("col")
        ]
        read = self.read_row if self.columns else self.read_detail
        self.rows = [read(row) for row in root.iter("row")]

    def children(self, element, tag=None):
        resolved = [self.ids[child.get("ref")] if child.get("ref") else child for child in element]
        return [child for child in resolved if tag in (None, child.tag)]

    def child(self, element, tag):
        return next(iter(self.children(element, tag)), ET.Element("sentinel"))

    def frames(self, stack):
        """Leaf first, each as (name, address, binary, source)."""
        for inner in self.children(stack, "backtrace"):
            return self.frames(inner)
        words = [w for part in self.children(stack, "text-addresses") for w in part.text.split()]
        addresses = [hex(int(word)) for word in words if word != "0"]
        if stack.tag == "kperf-bt":
            pc = hex(int(self.child(stack, "text-address").text))
            addresses = [pc] if addresses == [pc] else [pc, *addresses]
        names = list(addresses)
        if addresses and stack.tag != "kperf-bt":
            names[0] = stack.get("fmt").split(" ← ")[0]
        frames = [(name, address, {}, "") for name, address in zip(names, addresses)]
        for frame in self.children(stack, "frame"):
            source = self.child(frame, "source")
            path = self.child(source, "path").text
            place = f"{path}:{source.get('line')}" if path else ""
            binary = self.child(frame, "binary").attrib
            frames.append((frame.get("name"), frame.get("addr"), binary, place))
        return frames

    def read_stack(self, name, stack):
        frames = self.frames(stack)
        labels = [
            "`".join(escape(part, ";`") for part in (binary.get("name"), symbol) if part)
            for symbol, _, binary, _ in reversed(frames)
        ]
        sources = [escape(frame[3], ";`") for frame in reversed(frames)]
        system = [
            escape(binary["name"], ";`")
            for _, _, binary, _ in reversed(frames)
            if binary.get("path", "").startswith(("/System/", "/usr/lib/"))
        ]
        _, address, binary, _ = frames[0] if frames else ("", "", {}, "")
        offset = hex(int(address, 16) - int(binary["load-addr"], 16)) if binary else ""
        return {
            name: ";".join(labels),
            f"{name}_sources": ";".join(sources) if any(sources) else "",
            f"{name}_addr": address,
            f"{name}_binary": escape(binary.get("path", "")),
            f"{name}_offset": offset,
            f"{name}_system": ";".join(dict.fromkeys(system)),
        }

    def read_owner(self, name, kind, owner):
        tag = "tid" if kind == "thread" else "pid"
        number = self.child(owner, tag).text or ""
        fmt = owner.get("fmt", "")
        if number:
            mark = f"\\(?{int(number):#x}\\)? \\(.*" if tag == "tid" else f"\\({number}\\)"
            fmt = re.sub(f" *{mark}$", "", fmt)
        return {name: escape(fmt), tag if name == kind else f"{name}_{tag}": number}

    def read_row(self, row):
        cells = {}
        for (name, kind), value in zip(self.columns, self.children(row)):
            text = value.text or ""
            if kind.endswith("backtrace") or kind == "kperf-bt":
                cells.update(self.read_stack(name, value))
            elif kind in ("thread", "process"):
                cells.update(self.read_owner(name, kind, value))
            else:
                uses_fmt = len(value) or not text or kind in CODES
                cells[name] = escape(value.get("fmt", text) if uses_fmt else text)
            if kind in ("sample-time", "start-time", "event-time"):
                cells.setdefault("ts", text)
            if kind == "duration":
                cells.setdefault("dur", text)
            if name == "weight":
                cells["weight_unit"] = UNITS[value.tag]
        for thread in self.children(row, "thread")[:1] if "process" not in cells else []:
            cells.update(self.read_owner("process", "process", self.child(thread, "process")))
        return cells

    def read_detail(self, row):
        cells = {name.replace("-", "_"): escape(text) for name, text in row.attrib.items()}
        if self.ids:
            cells.update(self.read_stack("backtrace", self.child(row, "backtrace")))
        return cells
