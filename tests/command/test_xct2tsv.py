import gzip
import random

from instruments import THREAD, Reading, cell, document, export, node
from support import DEMO, FIXTURES, SANITIZED, CommandTest, table

WITHIN_A_GIGABYTE = ":" if SANITIZED else "ulimit -v 1000000"
BINARY = '<binary id="50" name="App" load-addr="0x1000" path="/bin/App"/>'
FRAMES = (
    f'<frame id="51" name="leaf(a; b)" addr="0x1235">{BINARY}'
    '<source line="7"><path id="52">/src/a.c</path></source></frame>'
    '<frame id="53" name="0x9000" addr="0x9000"/>'
    '<frame id="54" name="main" addr="0x1100"><binary ref="50"/></frame>'
)


def number(value, id=None):
    return cell("uint32", value, id=id)


class Corpus(CommandTest):
    def test_every_export_agrees_with_a_general_xml_library(self):
        paths = [p for p in self.corpus("xctrace").glob("*.xml") if not p.name.startswith("toc")]
        self.assertGreater(len(paths), 20)
        for path in paths:
            with self.subTest(path.name):
                reading = Reading(path.read_text())
                result = self.succeeds(["xct2tsv", path])
                self.assertEqual(len(result.rows), len(reading.rows))
                for row, expected in zip(result.rows, reading.rows):
                    self.assertEqual(row, expected)
                own = [name for name, _ in reading.columns]
                self.assertEqual(result.stdout.split("\n")[0].split("\t")[: len(own)], own)
                self.assertEqual(self.succeeds("xct2tsv --no-scanner", path).bytes, result.bytes)

    def test_the_rust_profile_has_all_its_rows(self):
        rows = self.rows("xct2tsv", self.corpus("xctrace/time-profile-rust-basic.xml"))
        self.assertEqual(len(rows), 9581)


class Values(CommandTest):
    def test_refs_sentinels_and_nested_ids(self):
        xml = export(
            "a:uint32 label:narrative b:uint32",
            number(5, id=1) + f'<narrative id="2" fmt="six: 6">{number(6, id=3)}</narrative>'
            "<sentinel/>",
            '<uint32 ref="3"/><narrative ref="2"/><uint32 ref="1"/>',
        )
        expected = table("a label b", (5, "six: 6", None), (6, "six: 6", 5))
        self.assertEqual(self.succeeds("xct2tsv", xml).stdout, expected)

    def test_text_is_exact_and_fmt_stands_in_for_codes(self):
        xml = export(
            "Big-%:uint64 kind:time-sample-kind ok:boolean note:string start:start-time",
            cell("uint64", 2**64 - 1, "18.4 E")
            + cell("time-sample-kind", 3, "Stackshot")
            + cell("boolean", 1, "Yes")
            + cell("string", '"a"\tb\\\n <µ> ', "short")
            + cell("start-time", 1500, "00:00.000.001"),
        )
        header = "big_pct kind ok note start ts"
        exact = (2**64 - 1, "Stackshot", 1, '\\x22a"\\tb\\\\\\n <µ> ', 1500, 1500)
        shown = ("18.4 E", "Stackshot", "Yes", "short", "00:00.000.001", 1500)
        self.assertEqual(self.succeeds("xct2tsv", xml).stdout, table(header, exact))
        self.assertEqual(self.succeeds("xct2tsv -f", xml).stdout, table(header, shown))

    def test_ids_of_any_size_and_order(self):
        ids = [0, 2**64 - 1, 10**12, 70000, 3]
        rows = [number(i, id=id) for i, id in enumerate(ids)]
        rows += [f'<uint32 ref="{id}"/>' for id in ids]
        values = [row["a"] for row in self.rows("xct2tsv", export("a:uint32", *rows))]
        self.assertEqual("".join(values), "0123401234")

    def test_thread_and_process_names(self):
        for fmt, name in {
            "Main Thread  0x2a (a (b), pid: 7)": "Main Thread",
            "GC#4 (Parallel) 0x2a (a (b), pid: 7)": "GC#4 (Parallel)",
            "pool 0x1 (io) (0x2a) (a (b), pid: 7)": "pool 0x1 (io)",
            "0x2a (a (b), pid: 7)": "",
            "(0x2a) (a (b), pid: 7)": "",
            "Worker": "Worker",
        }.items():
            process = '<process fmt="a (b) (7)"><pid fmt="7">7</pid></process>'
            thread = f'<thread fmt="{fmt}"><tid fmt="0x2a">42</tid>{process}</thread>'
            result = self.succeeds("xct2tsv", export("waker:thread", thread))
            self.assertEqual(
                result.stdout, table("waker waker_tid process pid", (name, 42, "a (b)", 7))
            )

    def test_no_two_columns_share_a_name(self):
        xml = export(
            "tid:tid a-b:uint32 A_b:uint32 thread:thread",
            cell("tid", 1) + number(2) + number(3) + THREAD,
        )
        expected = table("tid a_b a_b_3 thread process pid", (1, 2, 3, "Main Thread", "App", 7))
        self.assertEqual(self.succeeds("xct2tsv", xml).stdout, expected)

    def test_chosen_columns(self):
        xml = export("hang-type:string thread:thread", cell("string", "Hang") + THREAD)
        result = self.succeeds("xct2tsv -c pid,Hang-Type", xml)
        self.assertEqual(result.stdout, table("pid hang_type", (7, "Hang")))
        self.fails("xct2tsv -c dur", xml, "no column 'dur'; it has hang_type, thread, tid", 2)

    def test_a_schema_without_rows_is_a_header(self):
        self.assertEqual(self.succeeds("xct2tsv", export("d:duration")).stdout, "d\tdur\n")


class Stacks(CommandTest):
    def stack(self, kind, xml, options=""):
        (row,) = self.rows(f"xct2tsv {options}", export(f"s:{kind}", xml))
        return tuple(row[name] for name in ("s", "s_sources", "s_addr", "s_binary", "s_offset"))

    def test_frames_in_each_wrapping(self):
        expected = (
            "App`main;0x9000;App`leaf(a\\x3b b)",
            ";;/src/a.c:7",
            "0x1235",
            "/bin/App",
            "0x235",
        )
        for kind, inner in [
            ("backtrace", FRAMES),
            ("text-backtrace", FRAMES),
            ("tagged-backtrace", FRAMES),
            ("tagged-backtrace", f"<backtrace>{FRAMES}</backtrace>{cell('uint64', 0)}"),
            ("call-path", FRAMES),
        ]:
            self.assertEqual(self.stack(kind, f"<{kind}>{inner}</{kind}>"), expected)

    def test_fragments_of_addresses(self):
        xml = (
            '<backtrace fmt="f(a&amp;) ← (3 other frames)">'
            f"{cell('text-addresses', '16 32', 'frag 1')}{cell('text-addresses', '48 0', 'frag 2')}"
            "</backtrace>"
        )
        for options in ("", "-f"):
            self.assertEqual(
                self.stack("backtrace", xml, options), ("0x30;0x20;f(a&)", "", "0x10", "", "")
            )

    def test_kperf_writes_the_leaf_second(self):
        for callers, expected in {"32 48 0": "0x30;0x20;0x10", "16": "0x10"}.items():
            xml = (
                f"<kperf-bt>{cell('text-addresses', callers)}{cell('text-address', 16)}</kperf-bt>"
            )
            self.assertEqual(self.stack("kperf-bt", xml), (expected, "", "0x10", "", ""))

    def test_a_missing_stack_is_empty(self):
        for xml in ("<sentinel/>", '<backtrace id="1"/>'):
            self.assertEqual(self.stack("backtrace", xml), ("",) * 5)

    def test_unknown_dialects_are_errors(self):
        for kind, xml in [
            ("backtrace", '<backtrace><entry name="f" addr="0x1"/></backtrace>'),
            ("backtrace", "<backtrace><pc>16</pc></backtrace>"),
            ("backtrace", "<backtrace>f;g</backtrace>"),
            ("backtrace", '<backtrace fmt="f ← (2 other frames)"/>'),
            ("backtrace", '<backtrace><frame symbol="f"/></backtrace>'),
            ("backtrace", f'<backtrace>{FRAMES}<inlined name="g"/></backtrace>'),
            ("backtrace", cell("string", "f")),
            ("new-stack", "<new-stack><pc>16</pc></new-stack>"),
        ]:
            with self.subTest(xml):
                self.fails("xct2tsv", export(f"stack:{kind}", xml), "stdin:4: .*unknown dialect")
                late = export(f"stack:{kind}", "<sentinel/>", xml)
                self.fails("xct2tsv", late, "stdin:5: .*unknown dialect")


class Nodes(CommandTest):
    FIRST = node("a:uint32 b:string", number(1, id=1) + cell("string", "x", id=2))
    SAME = node("", '<uint32 ref="1"/><sentinel/>')
    OTHER = node(
        "",
        '<sentinel/><uint32 ref="1"/><sentinel/>',
        '<string ref="2"/>' + number(9) + "<sentinel/>",
    )

    def test_nodes_of_one_shape_are_joined(self):
        result = self.succeeds("xct2tsv", document(self.FIRST, node(""), self.SAME))
        self.assertEqual(result.stdout, table("a b", (1, "x"), (1, None)))

    def test_a_mix_is_an_error_that_names_the_option(self):
        hidden = node("", "<sentinel/><sentinel/>", number(1) + number(2))
        for other in (self.OTHER, hidden, node("a:uint32 c:string")):
            result = self.fails("xct2tsv", document(self.FIRST, other), r"stdin:\d+: node 2 .* -n")
            self.assertRegex(result.stdout, "\n#error: .*\n$")

    def test_one_node(self):
        xml = document(self.FIRST, self.OTHER, self.SAME)
        self.assertEqual(self.succeeds("xct2tsv -n 1", xml).stdout, table("a b", (1, "x")))
        by_type = table("string_1 uint32_2 column_3", (None, 1, None), ("x", 9, None))
        self.assertEqual(self.succeeds("xct2tsv -n 2", xml).stdout, by_type)
        self.assertEqual(self.succeeds("xct2tsv -n 3", xml).stdout, table("a b", (1, None)))
        self.fails("xct2tsv -n 4", xml, "no node 4; .* 1 to 3")
        self.fails("xct2tsv -n 0", xml, "--node", 2)
        self.fails("xct2tsv -n 1", xml[:-10], "cut short")

    def test_each_file_has_its_own_ids(self):
        self.write("1.xml", export("a:uint32", number(5, id=1)))
        self.write("2.xml", export("a:uint32", number(6, id=1), '<uint32 ref="1"/>'))
        self.write("3.xml", export("a:uint32", '<uint32 ref="1"/>'))
        self.assertEqual(self.succeeds("xct2tsv 1.xml 2.xml").stdout, "a\n5\n6\n6\n")
        self.fails("xct2tsv 1.xml 3.xml", "", "3.xml:4: .*refers to an id")

    def test_a_detail_has_the_columns_of_all_its_rows(self):
        xml = document(
            '<node><row size="8" resident-%="5%"/>'
            f'<row late="y" size="16"><backtrace>{FRAMES}</backtrace></row></node>'
        )
        result = self.succeeds("xct2tsv -c size,resident_pct,late,backtrace_offset", xml)
        expected = (8, "5%", None, None), (16, None, "y", "0x235")
        self.assertEqual(result.stdout, table("size resident_pct late backtrace_offset", *expected))
        two = document('<node><row size="8"/></node><node><row count="1"/></node>')
        self.fails("xct2tsv", two, "node 2 .* -n")


class Input(CommandTest):
    XML = export("a:string", cell("string", "µ", id=1), '<string ref="1"/>')

    def test_wrappings_and_encodings_do_no_harm(self):
        declared = self.XML.replace("?>", ' encoding="%s"?>')
        for data in (
            gzip.compress(self.XML.encode()),
            "Loading\t<trace>...\nxctrace[12:34] 50% done\n" + self.XML,
            "\ufeff" + self.XML.replace("\n", "\r\n"),
            self.XML.split("\n", 1)[1],
            self.XML.replace("<trace-q", "<!DOCTYPE trace-query-result>\n<trace-q"),
            (declared % "ISO-8859-1").encode("latin-1"),
        ):
            self.assertEqual(self.succeeds("xct2tsv", data).stdout, "a\nµ\nµ\n")

    def test_faults_have_a_line_number_and_end_the_table(self):
        good = number(1, id=1)
        for bad, message in [
            ('<uint32 ref="2"/>', "refers to an id that nothing before it has"),
            ('<uint32 ref="x"/>', "'x' is no number"),
            ('<string ref="1"/>', "refers to a <uint32>"),
            (good, "id 1 is given twice"),
            ("", "has 0 cells, but its table has 1"),
            (number(1) + number(2), "has 2 cells, but its table has 1"),
            ("<uint32>1", "closing tag </uint32> is missing"),
            ("<uint32>a & b</uint32>", "not well-formed"),
            ("<uint32>&nbsp;</uint32>", "entity 'nbsp'"),
        ]:
            with self.subTest(bad):
                xml = "chatter\n" + export("a:uint32", good, *['<uint32 ref="1"/>'] * 95, bad)
                result = self.fails("xct2tsv", xml, f"^xct2tsv: stdin:101: .*{message}")
                self.assertRegex(result.stdout, "^a\n(1\n){96}#error: .*\n$")

    def test_a_bare_ampersand_is_named_however_much_follows(self):
        xml = export("a:x", "<x>a & b</x>", *["<x>" + "1" * 1000 + "</x>"] * 12_000)
        self.fails("xct2tsv", xml, "stdin:4: .*not well-formed .*EntityRef")

    def test_a_dtd_cannot_add_attributes(self):
        doctype = '<!DOCTYPE trace-query-result [<!ATTLIST x fmt CDATA "made up">]>'
        xml = export("a:x", "<x/>").replace("<trace-q", f"{doctype}<trace-q")
        self.fails("xct2tsv", xml, "stdin:2: a DTD declares the attribute 'fmt'")

    def test_an_export_that_is_cut_anywhere_fails(self):
        whole = self.XML.rstrip().encode()
        for size in range(whole.index(b"<node") - 1, len(whole), 3):
            self.fails("xct2tsv", whole[:size], r"stdin:\d+: the XML is cut short")
        self.fails("xct2tsv", gzip.compress(whole)[:-20], "cut|ends")

    def test_entities_are_never_loaded(self):
        secret = self.write("secret", "hidden")
        dtd = self.write("dtd", '<!ENTITY e "hidden">')
        for doctype in (
            f'[<!ENTITY e SYSTEM "file://{secret}">]',
            f'[<!ENTITY % p SYSTEM "file://{dtd}"> %p;]',
            f'SYSTEM "file://{dtd}"',
            '[<!ENTITY e "hidden">]',
        ):
            xml = export("a:string", "<string>&e;</string>")
            xml = xml.replace("<trace-q", f"<!DOCTYPE trace-query-result {doctype}>\n<trace-q")
            result = self.fails("xct2tsv", xml, r"stdin:\d+: the entity '[ep]' .* never loaded")
            self.assertNotIn("hidden", result.stdout)

    def test_other_input_is_named_even_at_the_end_of_a_pipeline(self):
        profile = (DEMO / "time-profile.xml").read_bytes()
        for data, message in [
            (b"", "empty"),
            (random.Random(1).randbytes(5000), "binary data"),
            (b"\n\x04\x50\x01\x18\x02" * 50, "Perfetto trace.*pftrace2tsv"),
            (table("a b", (1, 2)), "this is a table"),
            (FIXTURES / "examples/app.trace/toc.xml", "table of contents.*xctoc"),
            ('<?xml version="1.0"?><plist/>', "XML of an unknown kind"),
            (self.XML.encode("utf-16"), "UTF-16.*save it as UTF-8"),
            (document(), "xpath matched nothing"),
            (document(node("")), "neither rows nor a schema"),
            (profile[: len(profile) // 2], "cut short"),
            (profile * 2, "more after </trace-query-result>"),
        ]:
            for command in ("xct2tsv", "xct2tsv | stacksum", "xct2tsv | gpuagg"):
                with self.subTest(message=message, command=command):
                    self.fails(command, data, message)

    def test_limits(self):
        def nested(depth):
            return export("a:x", "<x>" * depth + "1" + "</x>" * depth)

        def stack(depth):
            frames = '<frame id="1" name="f"/>' + '<frame ref="1"/>' * (depth - 1)
            return export("s:backtrace", f"<backtrace>{frames}</backtrace>")

        self.succeeds("xct2tsv", nested(63))
        self.assertEqual(self.rows("xct2tsv", stack(100_000))[0]["s"].count("f"), 100_000)
        wide = export("a:string", cell("string", "x" * 8_000_000))
        self.assertEqual(len(self.rows("xct2tsv", wide)[0]["a"]), 8_000_000)
        doubling = (
            '<backtrace id="0"><frame name="f"/></backtrace>',
            *(
                f'<backtrace id="{i + 1}">' + f'<backtrace ref="{i}"/>' * 2 + "</backtrace>"
                for i in range(60)
            ),
        )
        attributes = "".join(f' a{i}=""' for i in range(1001))
        deep = '<backtrace id="2"><frame id="1" name="f"/>' + '<frame ref="1"/>' * 99_999
        zeros = cell("text-addresses", "0 " * 500_000, id=1) + '<text-addresses ref="1"/>' * 70
        copies = [f"{deep}</backtrace>"] + ['<backtrace><backtrace ref="2"/></backtrace>'] * 50
        for xml, message in [
            (nested(64), "nest more than 64 deep"),
            (stack(100_001), "more than 100000 frames"),
            (export("s:backtrace", *doubling), "more than 100000 frames"),
            (export("a:string", cell("string", "x" * 9_000_000)), "more than 8 MB"),
            (export("a:string", f"<string{attributes}/>"), "more than 1000 attributes"),
            (export("a:x", *['<x xmlns:a="u"/>'] * 101), "more than 100 namespaces"),
            (export("s:backtrace", f"<backtrace>{zeros}</backtrace>"), "repeat more than 1000"),
            (export("s:backtrace", *copies), "repeat more than 1000 frames each"),
            (export("a:x " * 1001), "more than 1000 columns"),
            (export("a:x", *(f"<x{i}/>" for i in range(50_000))), "50000 different names"),
        ]:
            self.fails(f"{WITHIN_A_GIGABYTE}; xct2tsv", xml, rf"stdin:\d+: .*{message}")
