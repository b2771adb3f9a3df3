"""startsum, on tables whose answers follow from arithmetic."""

import json

from figures import cells
from support import CommandTest, table

MS = 10**6
FEED, MAPS, SYSTEM = (100, "com.feed"), (200, "com.maps"), (1, "system_server")
FIGURES = "package type ttid_ms ttfd_ms pid"


def mark(process, name, start_ms, dur_ms=1, thread=0):
    pid, process_name = process
    times = {"ts": start_ms * MS, "dur": None if dur_ms is None else dur_ms * MS}
    owner = {"pid": pid, "tid": pid + thread, "process": process_name}
    return [{"kind": "slice", "name": name, **times, **owner}]


def launch(number, start_ms, outcome="completed-cold:com.feed"):
    """As Android 13 tells of one, which is in the older way too."""
    name = f"launchingActivity#{number}"
    return [
        *mark(SYSTEM, name, start_ms, 90),
        *mark(SYSTEM, f"launching: {outcome.split(':')[-1]}", start_ms + 2, 88),
        *mark(SYSTEM, f"{name}:{outcome}", start_ms + 90, 0),
    ]


def notice(what, at_ms):
    return mark(SYSTEM, f"MetricsLogger:launchObserverNotify{what}", at_ms)


def steps(process, start_ms, names=("bindApplication", "activityStart", "activityResume")):
    return [row for i, name in enumerate(names) for row in mark(process, name, start_ms + i)]


def frame(process, start_ms, token=""):
    """It is drawn 10 ms after it starts."""
    return [
        *mark(process, f"Choreographer#doFrame {token}".strip(), start_ms, 5),
        *mark(process, f"DrawFrames {token}" if token else "DrawFrame", start_ms + 4, 6, thread=1),
    ]


def trace(*parts):
    rows = sorted((row for part in parts for row in part), key=lambda row: row["ts"])
    return table("kind ts dur pid tid process name", *rows)


COLD = launch(1, 1000), steps(FEED, 1010), frame(FEED, 1060, 7)


class Startsum(CommandTest):
    def figures(self, *parts):
        return cells(self.rows("startsum", trace(*parts)), FIGURES)

    def test_initial_and_full_display(self):
        frames = [frame(FEED, 1100 + 20 * i, 8 + i) for i in range(40)]
        report = mark(FEED, "reportFullyDrawn() for Main", 1315)
        result = self.succeeds("startsum", trace(*COLD, *frames, report, frame(MAPS, 1020, 7)))
        self.assertEqual(
            result.stdout,
            table(
                "package type ttid_ms ttfd_ms ts pid",
                ("com.feed", "cold", "70.000", "330.000", 1000 * MS, 100),
            ),
        )
        self.assertEqual(result.stderr, "")

    def test_a_report_within_a_frame_or_before_the_first_ends_with_that_frame(self):
        for at_ms in (1020, 1062):
            parts = mark(FEED, "reportFullyDrawn()", at_ms), frame(FEED, 1100, 8)
            self.assertEqual(self.figures(*COLD, *parts), ["com.feed cold 70.000 70.000 100"])

    def test_a_frame_that_draws_nothing_does_not_count(self):
        empty = mark(FEED, "Choreographer#doFrame 6", 1030)
        resynced = mark(FEED, "Choreographer#doFrame - resynced to 9 in 20.0ms", 1061)
        self.assertEqual(self.figures(*COLD, empty, resynced), ["com.feed cold 70.000  100"])

    def test_older_releases_start_at_the_intent_and_infer_the_type(self):
        names = "bindApplication", "activityStart", "activityResume"
        for first, expected in enumerate(("cold", "warm", "hot")):
            parts = [mark(SYSTEM, "launching: com.feed", 10, 80), frame(FEED, 50)]
            parts += [steps(FEED, 20, names[first:]), steps(MAPS, 30)]
            self.assertEqual(self.figures(*parts), [f"com.feed {expected} 50.000  100"])
            parts += [notice("IntentStarted", 4), notice("ActivityLaunchFinished", 91)]
            self.assertEqual(self.figures(*parts), [f"com.feed {expected} 56.000  100"])

    def test_the_times_are_those_that_macrobenchmark_reported(self):
        data = "com.example.android.wearable.composeadvanced.benchmark-benchmarkData.json"
        path = self.corpus(f"macrobenchmark/{data}")
        compared = 0
        for benchmark in json.loads(path.read_text())["benchmarks"]:
            traces = sorted(p for p in path.parent.iterdir() if f"_{benchmark['name']}_" in p.name)
            for i, file in enumerate(traces):
                (row,) = self.rows("startsum", file)
                wanted = benchmark["metrics"]["timeToFullDisplayMs"]["runs"][i]
                self.assertAlmostEqual(float(row["ttfd_ms"]), wanted, delta=0.01)
                compared += 1
        self.assertEqual(compared, 12)

    def test_android_9_marks_no_hot_launch(self):
        cold = [mark(SYSTEM, "launching: com.feed", 10, 80), steps(FEED, 20), frame(FEED, 50)]
        hot = [mark(MAPS, "activityResume", 500), frame(MAPS, 530), frame(MAPS, 560)]
        unshown = mark(FEED, "activityResume", 900)
        expected = ["com.feed cold 50.000  100", "com.maps hot 40.000  200"]
        self.assertEqual(self.figures(*cold, *hot, unshown), expected)
        self.assertEqual(self.figures(*hot), expected[1:])
        rows = self.rows("startblame -g phase", trace(*hot))
        self.assertEqual(sum(float(row["time_ms"]) for row in rows), 40)
        newer = [notice("IntentStarted", 10), notice("ActivityLaunchFinished", 91)]
        self.assertEqual(self.figures(*newer, *cold, *hot), expected[:1])
        self.fails("startsum", trace(hot[0], frame(MAPS, 530, 7)), "no app launch")

    def test_each_launch_has_its_own_process_and_report(self):
        again = 300, "com.feed:ui"
        text = trace(
            *COLD,
            launch(2, 2000, "completed-hot:com.maps"),
            frame(MAPS, 2020, 8),
            launch(3, 3000),
            steps(again, 3010),
            mark(again, "reportFullyDrawn()", 3020),
            frame(again, 3030, 9),
        )
        expected = ["com.feed cold 70.000  100", "com.maps hot 30.000  200"]
        expected += ["com.feed cold 40.000 40.000 300"]
        self.assertEqual(cells(self.rows("startsum", text), FIGURES), expected)
        self.assertEqual(cells(self.rows("startsum -p '*feed'", text), FIGURES), expected[::2])
        self.assertEqual(cells(self.rows("startsum -p 200", text), FIGURES), expected[1:2])
        self.fails("startsum -p com.fed", text, "the nearest are: com.feed")

    def test_a_process_need_not_have_its_final_name(self):
        for name in ("", "zygote64", "<pre-initialized>", "m.feed"):
            parts = launch(1, 0), steps((5, name), 10), frame((5, name), 20, 1)
            self.assertEqual(self.figures(*parts), ["com.feed cold 30.000  5"])

    def test_what_is_no_launch_is_left_out(self):
        within = launch(2, 2000, "completed-same-process:com.feed")
        result = self.succeeds("startsum", trace(*COLD, within, launch(3, 3000, "aborted")))
        self.assertEqual(cells(result.rows, "ts"), [str(1000 * MS)])
        self.assertIn("left out (1 of them)", result.stderr)
        self.fails("startsum", trace(within), "no app launch")

    def test_missing_frames_give_empty_cells_and_a_warning(self):
        result = self.succeeds("startsum", trace(*COLD[:2]))
        self.assertEqual(cells(result.rows, FIGURES), ["com.feed cold   100"])
        self.assertIn("no frame of the app", result.stderr)
        result = self.succeeds("startsum", trace(*COLD, mark(FEED, "reportFullyDrawn()", 1500)))
        self.assertEqual(cells(result.rows, FIGURES), ["com.feed cold 70.000  100"])
        self.assertIn("no frame follows reportFullyDrawn", result.stderr)

    def test_errors(self):
        for text, message in (
            ("", "empty"),
            (table("symbol self", ("a", 1)), "no column 'name'"),
            (trace(*COLD).replace("dur", "length", 1), "no column 'dur'"),
            (trace(frame(FEED, 0)), "no app launch; record the atrace categories am"),
            (trace(mark(SYSTEM, "launchingActivity#1", 0, None)), "no app launch completes"),
            (trace(*COLD) + trace(*COLD), "earlier than the one before"),
        ):
            with self.subTest(message):
                self.assertEqual(self.fails("startsum", text, message).stdout, "")
