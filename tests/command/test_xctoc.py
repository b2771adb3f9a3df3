import xml.etree.ElementTree as ET

from support import DEMO, CommandTest, table

TOC = """<?xml version="1.0"?>
<trace-toc>
  <run number="2">
    <info>
      <target>
        <host-device name="Mac"/>
        <device name="Phone" model="iPhone 17" platform="iOS" os-version="26.1"/>
        <process name="App" pid="7"/>
        <environment><item key="TOKEN" value="private"/></environment>
      </target>
      <summary><duration>1.5</duration><template-name>Leaks</template-name></summary>
    </info>
    <processes><process name="other" pid="8"/></processes>
    <data>
      <table target="ALL" schema="kdebug" codes="&quot;1,2&quot;"/>
      <table schema="kdebug"/>
    </data>
    <tracks>
      <track name="Leaks"><details><detail name="Leaks" kind="table"/></details></track>
    </tracks>
  </run>
  <run number="5">
    <data><table schema="time-profile"/></data>
    <tracks>
      <track name="Twin"/>
      <track name="Twin"><details><detail name="a &quot;b&quot;"/></details></track>
    </tracks>
  </run>
</trace-toc>
"""


class Xctoc(CommandTest):
    def assert_each_xpath_selects_its_table(self, text):
        root = ET.fromstring(text)
        rows = self.rows("xctoc", text)
        found = [root.findall(row["xpath"].replace("/trace-toc", ".")) for row in rows]
        entries = [element for element in root.iter() if element.tag in ("table", "detail")]
        self.assertEqual(found, [[entry] for entry in entries])
        self.assertEqual(
            [row["schema"] for row in rows], [e.get("schema", e.get("name")) for e in entries]
        )
        return rows

    def test_real_tables_of_contents(self):
        counts = {
            path.name: len(self.assert_each_xpath_selects_its_table(path.read_text()))
            for path in self.corpus("xctrace").glob("toc-*.xml")
        }
        self.assertEqual(counts["toc-probe-metal-system-trace.xml"], 106)

    def test_several_runs_with_details(self):
        rows = self.assert_each_xpath_selects_its_table(TOC)
        self.assertEqual([row["run"] for row in rows], ["2", "2", "2", "5", "5"])
        self.assertEqual(rows[0]["attributes"], 'codes="1,2" target=ALL')
        self.assertEqual(rows[2]["attributes"], "track=Leaks kind=table")

    def test_one_schema(self):
        row = (5, "time-profile", '/trace-toc/run[@number="5"]/data/table[1]', None)
        result = self.succeeds("xctoc -s 'time-*'", TOC)
        self.assertEqual(result.stdout, table("run schema xpath attributes", row))
        self.fails("xctoc -s time-profil", TOC, "no schema matches .* time-profile")

    def test_runs(self):
        result = self.succeeds("xctoc -i", TOC)
        first, second = result.rows
        self.assertEqual(
            list(first.values()),
            ["2", "Phone", "iPhone 17", "iOS", "26.1", "App", "7", "1500000000", "1.5"]
            + ["", "", "Leaks", ""],
        )
        self.assertEqual("".join(second.values()), "5")
        self.fails("xctoc -i -s kdebug", TOC, "give one of them", 2)

    def test_bad_input(self):
        for data, message in [
            ("", "empty"),
            (bytes(range(256)), "binary data"),
            (DEMO / "time-profile.xml", "Instruments export.*xct2tsv"),
            ("<trace-toc>" + "<run>" * 65, "stdin:1: .*nest more than 64 deep"),
            ("<trace-toc/>", "no run with a table"),
            ("<trace-toc><run/></trace-toc>", "stdin:1: .*no number"),
        ]:
            self.fails("xctoc", data, message)
        result = self.fails("xctoc", TOC[:-30], r"stdin:\d+: the XML is cut short")
        self.assertRegex(result.stdout, "\n#error: .*\n$")
