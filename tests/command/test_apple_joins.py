"""Launches, hangs and hitches with their run's profile, on synthetic data."""

from instruments import write_trace
from support import ENVIRONMENT, FIXTURES, CommandTest, parse_table, table

MS = 1_000_000
PROFILE, STATES, HANGS = "a.time-profile.xml", "a.thread-state.xml", "a.potential-hangs.xml"


def hangs(*rows):
    return table("ts dur hang_type thread tid process pid", *rows)


def hang(ms, pid=7, tid=42):
    return (1000 * MS, ms * MS, "Hang", "Main Thread", tid, "App", pid)


def profile(*rows):
    return table("ts thread tid process pid thread_state weight weight_unit stack", *rows)


def samples(first_ms, count, stack="App`f", pid=7, tid=42, unit="ns"):
    times = range(first_ms * MS, (first_ms + count) * MS, MS)
    return [(ts, "Main Thread", tid, f"App{pid}", pid, "Running", MS, unit, stack) for ts in times]


def verdicts(rows):
    return [(row["ts"], row["cause"], row["culprit"]) for row in rows]


class GeneratedRunTest(CommandTest):
    def planted(self, kind, *options):
        truth = parse_table(self.generate("make-ios-run", "a", *options).decode())
        return verdicts(row for row in truth if row["kind"] == kind)

    def test_a_profile_of_waiting_threads_shows_every_cause(self):
        planted = self.planted("hang", "--waiting")
        self.assertEqual(verdicts(self.rows("hangblame a.*.xml")), planted)
        for others in f"{PROFILE} {HANGS}", f"{STATES} {PROFILE} {HANGS} a.toc.xml":
            rows = self.rows(f"jankblame a.hitches.xml {others}")
            self.assertEqual(verdicts(rows), self.planted("hitch", "--waiting"))

    def test_the_few_samples_of_a_blocked_thread_name_no_culprit(self):
        busy, blocked, mixed, starved = self.planted("hang")
        rows = self.rows(f"hangblame {PROFILE} {HANGS}")
        waits = [(ts, "sleep", "") for ts, _, _ in (blocked, starved)]
        self.assertEqual(verdicts(rows), [busy, waits[0], mixed, waits[1]])
        self.assertEqual([r["explained_pct"] for r in rows], ["100.0", "95.0", "60.0", "90.0"])
        self.assertEqual(rows[0]["detail"], "Cart.sort() > libsystem_platform.dylib`memmove")
        self.assertNotIn("Cart.sort", rows[1]["evidence"])
        self.assertEqual(verdicts(self.rows(f"hangblame {HANGS} {STATES}"))[3], starved)

    def test_tables_give_the_same_bytes(self):
        self.planted("hang")
        self.succeeds("for f in a.[hlp]*.xml a.t[hi]*.xml; do xct2tsv $f >$f.tsv || exit; done")
        for command in "hangblame", "jankblame", "jankblame -g cause", "startblame -v stacks":
            direct = self.succeeds(f"{command} a.*.xml").stdout
            self.assertEqual(self.succeeds(f"{command} a.*.tsv").stdout, direct)

    def test_each_phase_of_a_launch_has_its_hottest_function(self):
        self.planted("hang")
        rows = self.rows(f"startblame a.life-cycle-period.xml {PROFILE}")
        self.assertEqual(
            [(row["phase"], row["cause"], row["culprit"], row["time_ms"]) for row in rows],
            [
                ("(gap)", "sleep", "", "200.000"),
                ("System Interface Initialization", "compute", "", "60.000"),
                ("didFinishLaunchingWithOptions()", "compute", "Feed.parse(_:)", "40.000"),
                ("Initial Frame Rendering", "compute", "-[Cell layout]", "30.000"),
                ("UIKit Scene Creation", "compute", "Cart.sort()", "30.000"),
            ],
        )
        stacks = self.rows("startblame -v stacks a.*.xml")
        self.assertEqual(sum(int(row["weight"]) for row in stacks), 360 * MS - 1)
        rows = self.rows("startblame -g cause a.*.xml")
        self.assertEqual([row["time_ms"] for row in rows], ["200.000", "160.000"])

    def test_tracesum_joins_them_as_the_filters_do(self):
        self.planted("hang")
        self.succeeds("tracesum -o out a.*.xml")
        for name, command in {
            "start": "startsum",
            "launch": "startblame",
            "frames": "janksum",
            "jank": "jankblame",
            "causes": "jankblame -g cause",
            "hangs": "hangblame",
        }.items():
            kept = (self.folder / f"out.{name}.tsv").read_text()
            self.assertEqual(kept, self.succeeds(f"{command} a.*.xml").stdout)

    def test_the_make_rules_join_them_too(self):
        self.planted("hang")
        self.succeeds('for f in a.*; do cp $f "my $f"; done')
        self.succeeds('make -f "$(tracesum --recipes)/rules.mk" "my a.jank.tsv" a.frames.tsv')
        for name, command in ("my a.jank.tsv", "jankblame"), ("a.frames.tsv", "janksum"):
            made = (self.folder / name).read_text()
            self.assertEqual(made, self.succeeds(f"{command} a.*.xml").stdout)

    def test_what_xct_record_exports_is_what_the_answers_need(self):
        self.planted("hang")
        exports = {path.name.split(".")[1]: path.read_text() for path in self.folder.glob("a.*")}
        toc = exports.pop("toc")
        write_trace(self, "app.trace", {f'schema="{name}"': xml for name, xml in exports.items()})
        info = toc[toc.index("<info>") : toc.index("</run>")]
        listing = (self.folder / "app.trace/toc.xml").read_text()
        self.write("app.trace/toc.xml", listing.replace("<data>", f"{info}<data>"))
        env = {"PATH": f"{FIXTURES / 'examples/bin'}:{ENVIRONMENT['PATH']}"}
        self.succeeds("xct-record launch -o b com.example.Shop", env=env)
        for command in "startblame", "janksum", "jankblame", "hangblame":
            self.assertEqual(self.rows(f"{command} b.*.xml"), self.rows(f"{command} a.*.xml"))


class JoinTest(CommandTest):
    def blame(self, *rows, command="hangblame", first=None):
        self.write("profile", profile(*rows))
        return self.succeeds(f"{command} - profile", first or hangs(hang(100)))

    def test_coverage_on_either_side_of_each_threshold(self):
        for count, cause, words in [
            (24, "sleep", "was blocked"),
            (25, "sleep", "mostly blocked"),
            (49, "sleep", "mostly blocked"),
            (50, "compute", "mostly busy"),
            (74, "compute", "mostly busy"),
            (75, "compute", "was busy"),
        ]:
            [row] = self.blame(*samples(900, 100), *samples(1100 - count, count + 50)).rows
            self.assertEqual(row["cause"], cause)
            self.assertEqual(float(row["explained_pct"]), max(count, 100 - count))
            self.assertIn(words, row["evidence"])

    def test_coverage_is_capped_and_samples_need_no_order(self):
        [row] = self.blame(*samples(1050, 50), *samples(1000, 100, "App`g")).rows
        self.assertEqual((row["culprit"], row["explained_pct"]), ("g", "100.0"))

    def test_what_the_profile_does_not_show_is_unknown(self):
        result = self.blame(*samples(1000, 100), first=hangs(hang(100), hang(100, pid=8, tid=50)))
        self.assertEqual([row["cause"] for row in result.rows], ["compute", "unknown"])
        for rows in [], samples(1000, 100, unit="cycles"):
            result = self.blame(*rows)
            self.assertEqual(result.rows[0]["cause"], "unknown")
            self.assertIn("Time Profiler", result.stderr)

    def test_another_run_is_refused(self):
        for rows in samples(1000, 5, pid=8), samples(1000, 5, tid=43):
            self.write("profile", profile(*rows))
            self.fails("hangblame - profile", hangs(hang(100)), "from another run")

    def test_a_hitch_of_ios_18_is_searched_from_its_earliest_time(self):
        hitch = (1100 * MS, 20 * MS, 1000 * MS, 100 * MS, "Expensive Commit(s)")
        first = table("ts dur earliest_time latency_allowed type_label", hitch)
        rows = samples(900, 100, "App`before") + samples(1000, 30) + samples(1100, 5, "App`g")
        [row] = self.blame(*rows, command="jankblame", first=first).rows
        self.assertEqual((row["pid"], row["culprit"], row["dur_ms"]), ("7", "f", "120.000"))
        self.write("profile", profile(*rows, *samples(1000, 30, "App`h", pid=8, tid=50)))
        self.fails("jankblame - profile", first, "name the app with -p")
        self.assertEqual(self.rows("jankblame -p 8 - profile", first)[0]["culprit"], "h")

    def test_an_idle_thread_is_not_blamed_for_a_hitch(self):
        for narrative, count, cause in [
            ("", 19, "unknown"),
            ("", 20, "compute"),
            ("Potentially expensive app update(s)", 5, "sleep"),
        ]:
            first = table("ts dur pid narrative_description", (1030 * MS, 20 * MS, 7, narrative))
            [row] = self.blame(*samples(1000, count), command="jankblame", first=first).rows
            self.assertEqual(row["cause"], cause)

    def test_time_below_one_sample_is_no_sleep(self):
        names = ["Launching - A", "Launching - Initial Frame Rendering"]
        rows = [(999_600_000, 400_000, names[0], 7), (1000 * MS, 5_900_000, names[1], 7)]
        first = table("ts dur period pid", *rows)
        result = self.blame(*samples(1000, 5), command="startblame", first=first)
        found = [(row["cause"], row["time_ms"]) for row in result.rows]
        self.assertEqual(found, [("compute", "5.900"), ("unknown", "0.400")])
        self.assertEqual(result.stderr, "")

    def test_too_many_overlapping_hangs_are_refused(self):
        self.fails("hangblame", hangs(*[hang(100)] * 1001), "overlaps 1000 others")
