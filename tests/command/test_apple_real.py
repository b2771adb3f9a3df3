"""The answers on real Instruments exports. The figures were worked out with a general XML library,
or published by those who recorded them."""

from instruments import export
from support import CommandTest

MIB = 1024 * 1024


def total(rows, column):
    return sum(float(row[column]) for row in rows)


class RealExportsTest(CommandTest):
    def answer(self, command, *names):
        """It must be the same from the XML and from the tables of xct2tsv and xctoc."""
        paths = [self.corpus(f"xctrace/{name}.xml") for name in names]
        result = self.succeeds([*command.split(), *paths])
        tables = []
        for path in paths:
            reader = ["xctoc", "-i"] if path.name.startswith("toc") else ["xct2tsv"]
            tables.append(self.write(path.stem, self.succeeds([*reader, path]).bytes))
        piped = self.succeeds([*command.split(), "-", *tables[1:]], tables[0])
        self.assertEqual((piped.stdout, piped.stderr), (result.stdout, result.stderr))
        self.stderr = result.stderr
        return result.rows

    def assert_cells(self, row, **figures):
        """Each is a text, which shows how many decimals must agree."""
        for column, figure in figures.items():
            decimals = len(figure.partition(".")[2])
            self.assertAlmostEqual(
                float(row[column]), float(figure), delta=0.51 / 10**decimals, msg=column
            )

    def test_launches(self):
        for name, frame, foreground, phases, gap in [
            ("life-cycle-period-ios", "138.517", "144.1", 132.780, "5.738"),
            ("life-cycle-period-ios-slow", "654.457", "659.976", 133.871, "520.587"),
        ]:
            [row] = self.answer("startsum", name)
            self.assert_cells(row, ttid_ms=frame, foreground_ms=foreground)
            rows = {row["phase"]: row for row in self.answer("startblame", name)}
            self.assertEqual(rows.pop("(gap)")["time_ms"], gap)
            self.assertAlmostEqual(total(rows.values(), "time_ms"), phases, delta=0.004)
        rows = {r["phase"]: r for r in self.answer("startblame -g phase", "life-cycle-period-ios")}
        self.assert_cells(rows["System Interface Initialization"], time_ms="68.9")
        self.assert_cells(rows["UIKit Scene Creation"], time_ms="9.7")

    def test_the_dynamic_linker_through_tsvstat(self):
        table = self.succeeds(["xct2tsv", self.corpus("xctrace/edited/dyld-activity-ios.xml")])
        rows = {row["type"]: row for row in self.rows("tsvstat -g type dur", table.bytes)}
        self.assertEqual(round(float(rows["Launch Executable"]["sum"]) / 1000), 86029)
        self.assertEqual(rows["Map Image"]["count"], "38")
        self.assertEqual(round(float(rows["Map Image"]["sum"]) / 1000), 10019)

    def test_hitches(self):
        [row] = self.answer("janksum", "hitches-ios26", "toc-hitches-ios26")
        self.assert_cells(
            row, janky="7", hitch_ms="75.03", overrun_max_ms="16.67", hitch_ms_per_s="0.80"
        )
        self.assertEqual(
            self.answer("janksum --duration 93.275s", "hitches-ios26"),
            self.answer("janksum", "toc-hitches-ios26", "hitches-ios26"),
        )
        [row] = self.answer("janksum --duration 72.454s", "hitches-summary-ios18")
        self.assert_cells(
            row, janky="12", hitch_ms="200.48", overrun_max_ms="16.79", hitch_ms_per_s="2.77"
        )
        [row] = self.answer("janksum", "hitches-x27")
        self.assert_cells(row, janky="11", hitch_ms="616.667", overrun_max_ms="216.667")
        self.assertEqual((row["skipped"], row["hitch_ms_per_s"]), ("37", ""))
        self.assertIn("--duration", self.stderr)

    def test_the_causes_of_hitches(self):
        rows = self.answer("jankblame", "hitches-x27", "potential-hangs-x27")
        self.assertEqual(sum("in a hang" in row["evidence"] for row in rows), 6)
        self.assertEqual({row["cause"] for row in rows}, {"unknown"})
        causes = [row["cause"] for row in self.answer("jankblame", "hitches-ios26")]
        self.assertEqual(causes, ["gpu", "unknown", "unknown", "compositor", *["unknown"] * 3])
        sides = [row["side"] for row in self.answer("jankblame", "hitches-summary-ios18")]
        self.assertEqual(sides, ["app"] * 11 + ["compositor"])

    def test_frames_are_no_hitches(self):
        lifetimes = self.corpus("xctrace/hitches-frame-lifetimes-ios.xml")
        none = export("start:start-time duration:duration is-system:boolean swap-id:uint32")
        [row] = self.rows(["janksum", "-", lifetimes], none)
        self.assert_cells(row, frames="48", janky="0", dur_p50_ms="17.13", dur_max_ms="37.50")
        for path in lifetimes, self.corpus("xctrace/hitches-renders-x27.xml"):
            self.fails("janksum", path, "Animation Hitches")
            self.fails("xct2tsv | janksum", path, "Animation Hitches")

    def test_hangs(self):
        rows = self.answer("hangblame", "potential-hangs-x27")
        self.assertEqual(len(rows), 23)
        self.assertEqual(sum(row["type"] == "Brief Unresponsiveness" for row in rows), 6)
        self.assertAlmostEqual(total(rows, "dur_ms"), 2201.723, delta=0.012)
        self.assertEqual(max(float(row["dur_ms"]) for row in rows), 236.647)
        self.assertEqual({row["cause"] for row in rows}, {"unknown"})
        self.assertEqual(self.answer("hangblame --over 250ms", "potential-hangs-x27"), [])

    def test_signposts(self):
        rows = self.answer("slicesum", "os-signpost-x26")
        self.assertEqual(total(rows, "count"), 10)
        self.assertRegex(self.stderr, "(?s) 3 began and never ended.* 27 signposts are single")
        self.assertEqual(rows[0]["slice"], "FrameLifetime")
        self.assert_cells(rows[0], count="3", total_ms="37.322")
        rows = self.answer("slicesum", "os-signpost-x26", "os-signpost-interval-x26")
        self.assertEqual(total(rows, "count"), 50)
        self.assertEqual(rows[0]["max_ms"], "184.901")
        [row] = self.answer("slicesum -s CompositeLoop", "os-signpost-interval-x26")
        self.assert_cells(row, count="14", total_ms="117.116")

    def test_pairs_equal_the_intervals_of_instruments(self):
        path = self.corpus("xctrace/os-signpost-interval-x26.xml")
        events = self.rows(["xct2tsv", self.corpus("xctrace/os-signpost-x26.xml")])
        header, *lines = self.succeeds(["xct2tsv", path]).stdout.splitlines(keepends=True)
        ends = [sum(map(int, line.split("\t")[:2])) for line in lines]
        ended = [line for line, end in zip(lines, ends) if end <= int(events[-1]["ts"])]
        self.assertEqual(
            self.rows("slicesum", header + "".join(ended)),
            self.answer("slicesum", "os-signpost-x26"),
        )

    def test_memory(self):
        name = "edited/activity-monitor-process-live-ios"
        [row] = self.answer("memsum -p 6764", name)
        most, last = f"{120424816 / MIB:.3f}", f"{119015792 / MIB:.3f}"
        self.assertEqual((row["process"], row["measure"]), ("NNIM", "footprint"))
        self.assert_cells(row, first_mib=most, peak_mib=most, last_mib=last)
        table = self.succeeds(["xct2tsv", self.corpus(f"xctrace/{name}.xml")]).bytes
        rows = {r["pid"]: r for r in self.rows("tsvstat -g pid memory_physical_footprint", table)}
        self.assert_cells(rows["6764"], count="9", p50="119015792")

    def test_power(self):
        rows = {row["name"]: row for row in self.answer("railsum", "power-impact-ios")}
        self.assert_cells(rows["wifi_received"], value="5322769", seconds="16.059")
        for name, value in {
            "wifi_transmitted": "10432",
            "cpu_impact": "0.0101",
            "display_impact": "1.405",
            "gpu_impact": "0.0000",
            "cpu_instructions": "367042611",
        }.items():
            self.assert_cells(rows[name], value=value)
        self.assertEqual({r["avg_mw"] + r["peak_mw"] + r["energy_mj"] for r in rows.values()}, {""})

    def test_exports_of_different_runs(self):
        for command, *names in [
            ("janksum", "hitches-x27", "toc-hitches-ios26"),
            ("janksum", "hitches-summary-ios18", "toc-probe-time-profiler"),
            ("janksum", "hitches-ios26", "hitches-frame-lifetimes-ios"),
            ("jankblame", "hitches-ios26", "time-profile-jmh"),
            ("hangblame", "potential-hangs-x27", "thread-state-x26"),
            ("startsum", "life-cycle-period-ios", "life-cycle-period-ios-slow"),
        ]:
            paths = [self.corpus(f"xctrace/{name}.xml") for name in names]
            self.assertEqual(self.fails([command, *paths], "", "from another run").stdout, "")
