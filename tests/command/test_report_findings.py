"""What the nightly page says, read from its markup."""

import html
import re
from urllib.parse import parse_qs

from nights import LAUNCHES, NightTest
from support import DEMO, parse_table, table

JANK = "frame ts pid process dur_ms overrun_ms slice cause culprit evidence origin visible"
APP = "com.example.feed"


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


class FindingsTest(NightTest):
    def page(self):
        """The page of the tables as they are now."""
        return self.succeeds("nightsum -t traces -o out page").stdout

    def section(self, name, page=None):
        page = page or self.read("out/index.html")
        markup = re.search(f'(?s)<section class="{name}">.*?</section>', page)[0]
        return re.sub("(?s)<svg.*?</svg>", "", markup)

    def rows(self, markup):
        rows = re.findall("(?s)<tr.*?</tr>", markup)
        return [[words(cell) for cell in re.findall("(?s)<td.*?</td>", row)] for row in rows]

    def places(self, markup):
        links = re.findall(r'href="https://ui\.perfetto\.dev/#!/\?([^"]*)"', markup)
        queries = [parse_qs(html.unescape(link)) for link in links]
        return [{name: values[0] for name, values in query.items()} for query in queries]

    def test_it_opens_with_what_got_worse_and_the_slice_behind_it(self):
        for build, faster in (("b1", 10), ("b2", 0)):
            for run in range(1, 6):
                self.add(f"{build}/start-{run}.systrace", LAUNCHES)
            self.night()
            for run in range(1, 6):
                stem, ms = f"out/runs/{build}/start-{run}", 50 + run - faster
                parts = [("app", "cold", 5, "frame", "<Db>.open", "disk-io", ms, 7)]
                header = "package type ts phase slice cause time_ms slice_ts"
                self.write(f"{stem}.launch.tsv", table(header, *parts))
                self.write(f"{stem}.start.tsv", table("package type ttid_ms", ("app", "cold", ms)))
        self.night("TRACE_URL=https://example.com")
        lead = re.search('<p class="lead">.*?</p>', self.read("out/index.html"))[0]
        self.assertRegex(
            words(lead), r"start: Time to initial display \+23.3 % \+10 ms in <Db>.open , disk-io"
        )
        self.assertEqual([place["ts"] for place in self.places(lead)], ["7"])
        self.assertIn("<Db>.open", words(self.section("changed")))

    def test_the_worst_frames_are_of_all_runs_and_the_visible_ones_lead(self):
        for run in (1, 2):
            self.add(f"b1/feed-{run}.pftrace", DEMO / "trace.pftrace")
        self.passes()
        runs = {
            1: [
                (1, 10, 7, APP, 66, 50, "hidden", "gc", "", "e", 1, 0),
                (2, 20, 7, APP, 18, 2, "bind 3", "lock", "io", "e", 2, 1),
                (3, 30, 7, APP, 17, 1, "", "knock-on", "", "e", 2, 1),
            ],
            2: [(4, 10, 7, APP, 25, 9, "bind 4", "lock", "io", "e", 4, 1)],
        }
        for run, frames in runs.items():
            self.write(f"out/runs/b1/feed-{run}.jank.tsv", table(JANK, *frames))
        page = self.page()
        self.assertEqual(re.findall(r"Frame (\d)", self.section("worst", page)), ["4", "2", "1"])
        self.assertEqual(
            self.rows(self.section("jank", page))[1:],
            [["lock", "3", "3", "12.0", "bind *", "io"], ["gc", "0", "1", "50.0", "hidden", ""]],
        )

        # Tables that an earlier version stored do not say what was visible.
        for run, frames in runs.items():
            stored = table(JANK.removesuffix(" visible"), *(frame[:-1] for frame in frames))
            self.write(f"out/runs/b1/feed-{run}.jank.tsv", stored)
        worst = self.section("worst", self.page())
        self.assertEqual(re.findall(r"Frame (\d)", worst), ["1", "4", "2"])

    def test_a_frame_without_an_id_goes_by_its_time(self):
        self.add("b1/feed-1.pftrace", DEMO / "trace.pftrace")
        self.passes()
        meta = table("kind name text", ("meta", "trace_start", 70 * 10**9))
        evidence = "behind late frame 71250000000; display frame 123"
        frame = (71_500_000_000, 10, 7, APP, 20, 4, "", "gc", "", evidence, "", "")
        self.write("out/runs/b1/feed-1.meta.tsv", meta)
        self.write("out/runs/b1/feed-1.jank.tsv", table(JANK, frame))
        self.assertIn(
            "Frame at 1.500 s, 4.0 ms over. behind late frame at 1.250 s; display frame 123",
            words(self.section("worst", self.page())),
        )

    def test_a_frame_links_to_its_slice_in_the_perfetto_ui(self):
        trace = self.add("b 1/feed #&-1.pftrace", DEMO / "trace.pftrace")
        self.passes()
        self.assertEqual(self.places(self.read("out/index.html")), [])
        self.passes("TRACE_URL=https://example.com/a%20b")
        place = self.places(self.section("worst"))[0]
        self.assertEqual(place["url"], "https://example.com/a%20b/b%201/feed%20%23%26-1.pftrace")
        slices = parse_table(self.succeeds(["pftrace2tsv", "-k", "slice", trace]).stdout)
        names = [s["name"] for s in slices if (s["ts"], s["dur"]) == (place["ts"], place["dur"])]
        self.assertEqual(names, ["deliverInputEvent"])
        self.assertLessEqual(int(place["visStart"]), int(place["ts"]))
        self.assertGreaterEqual(int(place["visEnd"]), int(place["ts"]) + int(place["dur"]))

    def test_a_launch_is_shown_by_phase_beside_the_baseline(self):
        self.record("b1", [1], "--seconds 2 --launches 1")
        self.add("b2/scroll-01.pftrace", self.folder / "traces/b1/scroll-01.pftrace")
        self.night()
        for build, launches in {
            "b1": [(1, "frame", 20), (1, "system", 5)],
            "b2": [(1, "frame", 30), (1, "frame", 2), (1, "system", 4), (1, "activity", 1)]
            + [(2, "frame", 90), (2, "system", 4), (3, "frame", 10), (3, "system", 4)],
        }.items():
            rows = [("com.example.shop", "cold", *launch) for launch in launches]
            header = "package type ts phase time_ms"
            self.write(f"out/runs/{build}/scroll-01.launch.tsv", table(header, *rows))
        self.assertEqual(
            self.rows(self.section("startup", self.page()))[-3:],
            [
                ["system", "5.0", "4.0", "-1.0"],
                ["activity", "0.0", "0.0", "0.0"],
                ["frame", "20.0", "32.0", "+12.0"],
            ],
        )

    def test_a_profile_is_in_milliseconds_with_readable_names(self):
        profile = (DEMO / "time-profile.xml").read_text()
        self.write("traces/b1/game-1.time-profile.xml", profile)
        self.write("traces/b2/game-1.time-profile.xml", profile.replace('"malloc"', '"_Z4growi"'))
        self.night()
        heavy = parse_table(self.succeeds(["stacksum", DEMO / "time-profile.xml"]).stdout)
        ms = next(int(row["self"]) for row in heavy if row["symbol"] == "malloc") // 10**6
        self.assertIn(f"{ms} ms", words(self.section("leads")))
        self.assertIn("grow(int)", words(self.section("hot")))
        self.assertIn("grow(int) (0 ms → ", self.read("out/index.html"))
        self.assertNotIn("No run reports any", self.section("loss"))

    def test_a_heap_profile_shows_the_function_that_leaks(self):
        self.add("b1/leak-1.pftrace", self.corpus("profiles/heapprofd_leak.pftrace"))
        self.night()
        hover = f"NativeHeapActivity_allocate ({16_998_400 / 2**20:.2f} MiB"
        self.assertIn(hover, self.read("out/index.html"))

    def test_instruments_gives_phases_hitches_hangs_and_power_impact(self):
        for name, export in {
            "b1/launch-1.life.xml": "life-cycle-period-ios",
            "b2/launch-1.life.xml": "life-cycle-period-ios-slow",
            "b2/scroll-1.hitches.xml": "hitches-ios26",
            "b2/tap-1.hangs.xml": "potential-hangs-x27",
            "b2/idle-1.power.xml": "power-impact-ios",
        }.items():
            self.add(name, self.corpus("xctrace") / f"{export}.xml")
        self.night()
        gap = self.rows(self.section("startup"))[-1]
        self.assertEqual((gap[0], round(float(gap[3]))), ("(gap)", 515))
        self.assertIn("75.0", self.rows(self.section("frames"))[1])
        self.assertIn("235 ms, Brief Unresponsiveness", self.section("hangs"))
        self.assertIn("display_impact", self.section("impact"))

    def test_an_unreadable_trace_may_have_lost_anything(self):
        self.add("b1/feed-1.pftrace", DEMO / "trace.pftrace")
        self.write("traces/b1/feed-2.pftrace", b"\xff" * 64)
        self.night()
        loss = words(self.section("loss"))
        self.assertEqual(loss, "Data loss feed-2 could not be read, so what it lost is unknown.")

    def test_hangs_are_the_apps_longest_and_a_layer_is_no_process(self):
        self.add("b1/feed-1.pftrace", DEMO / "trace.pftrace")
        self.passes()
        hangs = [(300, APP, "stall"), (900, "other", "stall"), (700, APP, "anr")]
        self.write("out/runs/b1/feed-1.hangs.tsv", table("dur_ms process type", *hangs))
        frames = self.read("out/runs/b1/feed-1.frames.tsv")
        self.assertIn("com.android.systemui", frames)
        layer = frames.replace("com.android.systemui", "Splash Screen feed")
        self.write("out/runs/b1/feed-1.frames.tsv", layer)
        page = self.page()
        listed = re.findall(r"\d+ ms, \w+", self.section("hangs", page))
        self.assertEqual(listed, ["700 ms, anr", "300 ms, stall"])
        self.assertEqual([row[0] for row in self.rows(self.section("frames", page))[1:]], [APP])
