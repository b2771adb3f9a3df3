"""xct-export, against a mock of xctrace."""

import xml.etree.ElementTree as ET

from instruments import cell, document, export, write_trace
from support import ENVIRONMENT, FIXTURES, CommandTest

TOC = """<?xml version="1.0"?>
<trace-toc>
<run number="1">
<data><table schema="marks"/><table schema="hangs"/><table schema="marks"/><table schema="marks"/>
<table schema="marks"/></data>
<tracks><track name="VM Tracker"><details><detail name="Regions Map"/></details></track></tracks>
</run>
<run number="2"><data><table schema="hangs"/></data></run>
</trace-toc>
"""


def names(*words):
    return export("name:string", *(cell("string", word, id=i + 1) for i, word in enumerate(words)))


DETAIL = 'run[@number="1"]/tracks/track[@name="VM Tracker"]/details/detail[@name="Regions Map"]'
TABLES = {
    'run[@number="1"]/data/table[1]': names("a", ' id="1"'),
    'run[@number="1"]/data/table[2]': names("first run"),
    'run[@number="1"]/data/table[3]': export("other:string", cell("string", "x")),
    'run[@number="1"]/data/table[4]': names(),
    'run[@number="1"]/data/table[5]': export(
        "name:string", cell("string", "c", id=1), '<string ref="1"/>'
    ),
    DETAIL: document('<node><row size="8"/></node>'),
    'run[@number="2"]/data/table[1]': names("second run"),
}


class XctExport(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("my app.trace/toc.xml", TOC)
        self.write(
            "my app.trace/tables", "".join(f"{i} /trace-toc/{x}\n" for i, x in enumerate(TABLES))
        )
        for i, xml in enumerate(TABLES.values()):
            self.write(f"my app.trace/{i}", xml)
        (self.folder / "tmp").mkdir()
        path = f"{FIXTURES / 'examples/bin'}:{ENVIRONMENT['PATH']}"
        self.env = {"PATH": path, "TMPDIR": str(self.folder / "tmp")}

    def export(self, words, failures=""):
        self.write("my app.trace/calls", "")
        self.write("my app.trace/failures", failures.replace(" ", "\n") + "\n")
        result = self.run_command(f"xct-export 'my app.trace' {words}", env=self.env)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        return result

    def test_one_table_is_passed_on_as_it_is(self):
        for words in (
            "hangs -r 2",
            "-r2 hangs",
            "--run=2 -- hangs",
            "'/trace-toc/run[@number=\"2\"]/data/table[1]'",
        ):
            result = self.export(words)
            self.assertEqual(
                (result.status, result.stdout, result.stderr), (0, names("second run"), "")
            )

    def test_the_first_run_is_the_default_and_the_others_are_mentioned(self):
        result = self.export("hangs")
        self.assertEqual(result.stdout, names("first run"))
        self.assertRegex(result.stderr, "has the runs 1, 2; taking 1")

    def test_a_detail(self):
        self.assertEqual(self.export("'Regions Map' | xct2tsv").stdout, "size\n8\n")

    def test_tables_with_the_same_columns_become_one_document(self):
        result = self.export("-r 1 marks", "ok ok ok ok chatter")
        self.assertRegex(result.stderr, r"other columns; .*table\[3\]")
        ids = [element.get("id") for element in ET.fromstring(result.stdout).iter("string")]
        self.assertEqual(len(set(ids)), len(ids))
        self.assertEqual(self.succeeds("xct2tsv", result.stdout).stdout, 'name\na\n id="1"\nc\nc\n')

    def test_tables_that_repeat_each_other_count_once(self):
        waiting, category = "record-waiting-threads=", "category="
        for schema, attributes, rows, taken in [
            ("time-profile", [f'{waiting}"0"', f'{waiting}"1"'], ["a", "aw"], "a"),
            ("time-profile", [f'{waiting}"1"', f'{waiting}"0"'], ["aw", "a"], "a"),
            ("cpu-profile", ["", ""], ["ab", "abc"], "ab"),
            (
                "potential-hangs",
                ['hangs-threshold="250"', 'hangs-threshold="33"'],
                ["b", "ab"],
                "ab",
            ),
            ("os-signpost", [f'{category}"A"', 'target-pid="ALL"'], ["a", "ab"], "ab"),
            ("os-signpost", [f'{category}"A"', f'{category}"B"'], ["a", "b"], "ab"),
            ("thread-state", ["", "", ""], ["ab", "c", "ab"], "abc"),
        ]:
            tables = {}
            for number, (text, letters) in enumerate(zip(attributes, rows)):
                tables[f'schema="{schema}" {text} n="{number}"'] = names(*letters)
            write_trace(self, "my app.trace", tables)
            shown = self.export(f"{schema} | xct2tsv").stdout
            self.assertEqual(shown.split(), ["name", *taken], attributes)

    def test_the_table_of_contents(self):
        self.assertEqual(self.export("--toc", "cut ok").stdout, TOC)

    def test_a_kill_leaves_nothing_in_tmpdir(self):
        mock = FIXTURES / "examples/bin/xctrace"
        killer = f'#!/bin/sh\n"{mock}" "$@"\ncase $5 in *5]) kill -s KILL "$SCRIPT"; esac\n'
        self.write("killer/xctrace", killer).chmod(0o755)
        command = (
            "export SCRIPT=$$; PATH=$PWD/killer:$PATH exec xct-export -r 1 'my app.trace' marks"
        )
        self.assertEqual(self.run_command(command, env=self.env).status, -9)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_it_tries_again_when_xctrace_dies(self):
        result = self.export("-r 2 hangs", "crash ok cut empty ok")
        self.assertEqual((result.status, result.stdout), (0, names("second run")))
        self.assertEqual(result.stderr.count("trying again"), 3)

    def test_a_partial_export_is_never_passed_on(self):
        for words, failures in (
            ("hangs", "ok cut crash cut"),
            ("marks", "ok ok ok ok cut cut cut"),
        ):
            result = self.export(words, failures)
            self.assertEqual((result.status, result.stdout), (1, ""))
            self.assertRegex(result.stderr, "no whole export, 3 times")

    def test_mistakes_get_the_remedy(self):
        for words, status, message in [
            ("hang", 1, "no table 'hang'; it has Regions Map, hangs, marks"),
            ("-r 3 hangs", 1, "no run 3; give -r one of 1, 2"),
            ("/nothing", 1, "the xpath matched nothing"),
            ("", 2, "give a trace and a schema"),
            ("a b", 2, "one word too many"),
            ("hangs -r", 2, "-r needs a value"),
            ("hangs -r x", 2, "not the number of a run"),
            ("hangs --toc", 2, "takes only a trace"),
            ("hangs -x", 2, "unknown option -x"),
        ]:
            result = self.export(words)
            self.assertEqual((result.status, result.stdout), (status, ""))
            self.assertRegex(result.stderr, message)
        self.fails("xct-export none.trace hangs", "", "no such trace", env=self.env)
