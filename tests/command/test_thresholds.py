"""A case on either side of each threshold of the blame engine and of Android's frames.

Those of hangs are in test_hangblame.py, and the length of a chain is in test_sliceblame.py.
"""

from itertools import accumulate

from jank_tables import (
    FLINGER,
    GPU_WAITER,
    MISSED,
    RENDER,
    START,
    UI,
    WORKER,
    Trace,
    around,
    asleep,
    running,
)
from thread_tables import BlameTest, blocked, played, runnable

LITTLE, BIG = 0, 1
LAYER = "com.shop/com.shop.Cart#0"


def instances(*steps):
    return played(
        {UI: [each for own in steps for each in (("bind", *own), asleep(1))], WORKER: [1]}
    )


def with_cpus(trace, capacities=(None, None), khz=None):
    for cpu, capacity in enumerate(capacities):
        trace.add("cpu", 0, cpu=cpu, cluster=cpu, capacity=capacity, max_khz=khz)
        if khz:
            trace.add("counter", 0, cpu=cpu, name="cpufreq", value=khz)
    return trace


def ticks(gaps, first=START):
    """A trace with no frame timeline, and vsyncs that far apart."""
    trace = Trace()
    for number, ts in enumerate(accumulate(gaps, initial=first)):
        trace.add("counter", ts, pid=FLINGER, name="VSYNC-app", value=number % 2)
    return trace


def draw(trace, ts, ui=1):
    """A frame of `ui` + 1 ms, whose buffer is queued as it ends. Gives that time."""
    trace.add("slice", ts, ui + 0.1, UI, name="Choreographer#doFrame")
    return trace.play(RENDER, ts + ui, [("DrawFrame", 0.9, ("queueBuffer", 0.1))])


class ThresholdTest(BlameTest):
    def sides(self, answer, *cases):
        """Each case is a value, and what `answer` must give for it."""
        self.assertEqual([(value, answer(value)) for value, _ in cases], list(cases))

    def verdict(self, trace, columns, frame=10):
        rows = self.cells("jankblame", trace, f"frame {columns}")
        return dict(row.split("|", 1) for row in rows)[str(frame)]

    def last_instance(self, trace, columns):
        return self.cells("sliceblame -s bind -e", trace, columns)[-1]

    def last_frame(self, trace, columns):
        return self.cells("janksum -f", trace, columns)[-1]


class VerdictTest(ThresholdTest):
    def test_a_slice_that_under_an_eighth_of_the_peers_have_is_unusual(self):
        def cause(peers):
            rare = [1, ("rare", 5)]
            trace = instances(*[rare] * 2, *[[1]] * (peers - 2), [*rare, blocked(3)])
            return self.last_instance(trace, "cause")

        self.sides(cause, (16, "disk-io"), (17, "compute"))

    def test_the_32_nearest_healthy_frames_are_the_peers(self):
        trace = Trace()
        for token in range(1, 41):
            trace.frame(token, bind=[token / 10])
        trace.frame(41, bind=[20])
        self.assertEqual(self.verdict(trace, "usual_ms", 41), "2.450")  # of 0.9 to 4.0

    def test_an_instance_within_a_tenth_of_the_usual_is_ordinary(self):
        def cause(ms):
            return self.last_instance(instances([10], [10], [10, blocked(ms)]), "cause")

        self.sides(cause, (1, "compute"), (1.001, "disk-io"))

    def test_an_excess_of_up_to_half_the_overrun_is_ordinary(self):
        def cause(ms):
            trace = Trace()
            for token in (2, 4, 6, 8):
                trace.frame(token, bind=[7], jank_type="None")
            trace.frame(10, bind=[7, blocked(ms)])
            return self.verdict(trace, "cause")

        self.sides(cause, (2, "compute"), (2.001, "disk-io"))

    def test_a_culprit_needs_a_quarter_of_the_wait(self):
        def culprit(ms):
            slow = [1, asleep(ms, WORKER), 1, asleep(12 - ms)]
            return self.last_instance(instances([2], [2], slow), "culprit")

        self.sides(culprit, (3, "loader"), (2.999, ""))

    def test_on_a_crowded_cpu_a_slice_needs_a_quarter_of_the_wait(self):
        def guilty(ms):
            slow = [("a", runnable(ms)), *((name, runnable((12 - ms) / 4)) for name in "bcde")]
            return self.last_instance(instances([1], [1], slow), "slice")

        self.sides(guilty, (3, "a"), (2.996, ""))

    def test_four_calls_are_their_callers_work_if_that_has_three_quarters_as_much(self):
        def guilty(case):
            calls, own_ms = case
            slow = [("list", own_ms, *[("row", 12 / calls)] * calls)]
            return self.last_instance(instances([1], [1], slow), "slice")

        self.sides(guilty, ((4, 9), "list"), ((3, 9), "row"), ((4, 8.999), "row"))

    def test_a_clock_must_stretch_the_work_by_15_percent(self):
        def cause(mhz):
            trace = with_cpus(instances([10], [10], [mhz / 100]), khz=mhz * 1000)
            trace.add("counter", START + 21.5, cpu=BIG, name="cpufreq", value=1_000_000)
            return self.last_instance(trace, "cause")

        self.sides(cause, (1151, "low-freq"), (1149, "compute"))

    def test_a_quarter_of_the_time_must_have_moved_to_smaller_cores(self):
        def cause(ms):
            trace = instances([10], [10], [12 - ms, running(ms, LITTLE)])
            return self.last_instance(with_cpus(trace, (200, 1024), 2_000_000), "cause")

        self.sides(cause, (3, "little-core"), (2.999, "compute"))

    def test_an_unrated_little_core_explains_at_most_3_5_times_the_work(self):
        def cause(ms):
            trace = with_cpus(instances([10], [10], [running(ms, LITTLE)]))
            return self.last_instance(trace, "cause")

        self.sides(cause, (59.9, "little-core"), (60.1, "compute"))

    def test_a_millisecond_without_states_is_worth_a_warning(self):
        def warns(ms):
            trace = instances([1, {"ms": ms, "state": ""}, 1])
            return "states are missing" in self.succeeds("sliceblame -s bind", trace.text()).stderr

        self.sides(warns, (0.999, False), (1, True))


class LateFrameTest(ThresholdTest):
    def test_knock_on_needs_the_whole_overrun_and_half_of_the_frames_own_excess(self):
        def cause(case):
            behind, own = case
            trace = Trace().healthy(range(1, 10))
            trace.frame(10, bind=[6.99 + behind])
            trace.frame(11, start=START + 110 + behind, bind=[1 + own])
            return self.verdict(trace, "cause", 11)

        self.sides(cause, ((5, 4), "knock-on"), ((5, 4.001), "compute"))
        self.sides(cause, ((1.5, 3), "knock-on"), ((1.5, 3.001), "compute"))

    def test_a_stuffed_frame_is_examined_if_it_starts_a_quarter_of_its_budget_late(self):
        def cause(ms):
            trace = around(before=[("onPage", ms)], draw=[3], jank_type="Buffer Stuffing")
            return self.verdict(trace, "cause")

        self.sides(cause, (2.5, "buffer-stuffing"), (2.501, "compute"))

    def test_what_held_up_a_stuffed_frame_needs_half_of_the_overrun(self):
        def cause(ms):
            bind = [1, blocked(2.5), runnable(2.5), asleep(ms)]
            trace = around(before=[("onPage", 3)], bind=bind, jank_type="Buffer Stuffing")
            return self.verdict(trace, "cause")

        self.sides(cause, (2, "compute"), (2.001, "buffer-stuffing"))

    def test_a_sleep_of_2_ms_that_ends_within_half_a_millisecond_of_the_gpu(self):
        def cause(case):
            ms, lag = case
            trace = around(draw=[asleep(ms), 1], jank_type=MISSED)
            trace.add(
                "slice", START + 103, 1 + ms + lag, GPU_WAITER, name="waiting for GPU completion"
            )
            return self.verdict(trace, "cause")

        self.sides(cause, ((2, 0.499), "gpu"), ((2, 0.5), "sleep"), ((1.999, 0), "sleep"))
        self.sides(cause, ((2, -0.499), "gpu"), ((2, -0.501), "sleep"))

    def test_after_a_pause_of_100_ms_the_buffer_queue_is_empty(self):
        def cause(pause):
            trace = Trace().healthy(range(1, 9))
            trace.frame(9, gpu=105 - pause, jank_type="None")
            trace.frame(20, draw=[("dequeueBuffer", asleep(8))])
            return self.verdict(trace, "cause", 20)

        self.sides(cause, (99.999, "buffer-stuffing"), (100, "sleep"))

    def test_healthy_frames_of_the_next_3_s_are_peers(self):
        def usual_ms(token):
            trace = Trace()
            trace.frame(10, bind=[9])
            return self.verdict(trace.healthy([token]), "usual_ms")

        self.sides(usual_ms, (309, "1.000"), (310, ""))

    def test_a_frame_is_due_at_most_200_ms_before_its_first_row(self):
        def ms_before(busy):
            trace = Trace()
            start = trace.play(UI, START, [("onPage", busy)])
            trace.frame(100, start=start, jank_type=MISSED)
            trace.rows = [row for row in trace.rows if row.get("timeline") != "expected"]
            rows = self.rows("jankblame -x 100", trace.text())
            return sum(float(row["own_ms"]) for row in rows if row["phase"] == "before")

        self.sides(ms_before, (199, 199), (201, 200))


class VsyncTest(ThresholdTest):
    def period(self, gaps, at=0):
        """The budget of a frame that starts at the tick after so many gaps; None if it has none."""
        trace = ticks(gaps)
        draw(trace, START + sum(gaps[:at]) + 0.01, ui=0.1)
        result = self.run_command("janksum -f", trace.text())
        return float(result.rows[0]["budget_ms"]) if result.status == 0 else None

    def test_a_period_takes_two_gaps_of_2_to_105_ms(self):
        self.sides(self.period, ([10], None), ([10, 10], 10))
        self.sides(self.period, ([1.999] * 5, None), ([2] * 5, 2))
        self.sides(self.period, ([105] * 5, 105), ([105.001] * 5, None))

    def test_gaps_within_a_tenth_are_the_same(self):
        self.sides(self.period, ([10, 11], 10.5), ([10, 11.001], None))

    def test_four_gaps_in_a_row_are_a_new_rate(self):
        def period(count):
            return self.period([10] * 12 + [20] * count + [10] * 12, at=13)

        self.sides(period, (3, 10), (4, 20))

    def test_the_period_comes_from_16_gaps_each_way(self):
        def period(pauses):
            return self.period([10, 10] + [200] * pauses, at=2 + pauses)

        self.sides(period, (14, 10), (15, None))

    def test_a_pause_of_half_a_millisecond_ends_the_work_that_a_frame_waited_for(self):
        def overrun(pause):
            trace = ticks([10] * 8)
            draw(trace, START)
            trace.add("slice", START + 8, 24 - pause, UI, name="onPage")
            draw(trace, START + 32)
            return self.last_frame(trace, "overrun_ms")

        self.sides(overrun, (0.499, "14.000"), (0.5, "-6.000"))

    def test_a_frame_is_due_at_most_a_second_before_it_starts(self):
        def before_ms(busy):
            trace = ticks([10] * 130)
            draw(trace, START)
            trace.add("slice", START + 10, busy, UI, name="onPage")
            draw(trace, START + 10 + busy)
            rows = self.rows(f"jankblame -x {(START + 10 + busy) * 10**6}", trace.text())
            return sum(float(row["own_ms"]) for row in rows if row["phase"] == "before")

        self.sides(before_ms, (1005, 995), (1015, 1000))

    def test_after_250_ms_without_frames_none_is_due_before_the_activity_has_resumed(self):
        def overrun(pause):
            trace = ticks([10] * 30)
            draw(trace, START)
            trace.add("slice", START + pause, 275 - pause, UI, name="activityResume")
            draw(trace, START + 275)
            return self.last_frame(trace, "overrun_ms")

        self.sides(overrun, (250, "7.000"), (250.001, "-3.000"))

    def test_without_ticks_the_rhythm_goes_on_for_four_periods(self):
        def overrun(idle):
            trace = Trace()
            for number in range(5):
                draw(trace, START + 10 * number)
            trace.add("slice", START + 40 + idle, 60 - idle, UI, name="onPage")
            draw(trace, START + 100)
            return self.last_frame(trace, "overrun_ms")

        self.sides(overrun, (39, "12.000"), (41, "1.000"))

    def test_a_wait_for_the_gpu_right_after_another_was_queued_behind_it(self):
        def lengths(gap):
            trace = ticks([10] * 5)
            for number in range(3):
                draw(trace, START + 10 * number)
            for ts, end in ((2, 23), (23 + gap, 25)):
                trace.add(
                    "slice", START + ts, end - ts, GPU_WAITER, name="waiting for GPU completion"
                )
            return self.cells("janksum -f", trace, "dur_ms")[1:]

        self.sides(lengths, (0.199, ["15.000", "2.000"]), (0.2, ["2.000", "5.000"]))


class SurfaceTest(ThresholdTest):
    def surface(self, *frames):
        """A thread that draws them one after another, with the display at 10 ms."""
        trace = ticks([10] * 20)
        trace.play(WORKER, START, [("render", *steps, ("queueBuffer", 1)) for steps in frames])
        return trace

    def test_four_buffers_make_frames(self):
        def status(count):
            return self.run_command("janksum", self.surface(*[[9]] * count).text()).status

        self.sides(status, (3, 1), (4, 0))

    def test_a_frame_that_follows_at_once_may_take_a_budget_and_a_quarter(self):
        def janky(ms):
            return self.last_frame(self.surface(*[[9]] * 8, [ms - 1]), "janky")

        self.sides(janky, (12.5, "0"), (12.501, "1"))

    def test_with_its_wait_for_a_buffer_it_may_take_a_budget_and_three_quarters(self):
        def janky(ms):
            last = [("dequeueBuffer", asleep(ms - 6)), 5]
            return self.last_frame(self.surface(*[[9]] * 8, last), "janky")

        self.sides(janky, (17.5, "0"), (17.501, "1"))

    def test_without_sched_more_than_250_ms_between_buffers_is_a_pause(self):
        def length(ms):
            trace = self.surface(*[[9]] * 8)
            trace.add("slice", START + 80 + ms - 1, 1, WORKER, name="queueBuffer")
            return self.cells("janksum -f", trace, "dur_ms", without=["state"])[-1]

        self.sides(length, (250, "250.000"), (250.001, "1.000"))

    def test_a_frame_lasts_at_most_10_s(self):
        def length(ms):
            return self.last_frame(self.surface(*[[9]] * 8, [ms - 1]), "dur_ms")

        self.sides(length, (9999, "9999.000"), (10_001, "10000.000"))


class PresentTest(ThresholdTest):
    def shown(self, frames, layer=LAYER):
        """Each frame is its start, and the times at which the layer's counter rises and falls."""
        trace = ticks([10] * 20)
        for start, rise, fall in frames:
            draw(trace, START + start)
            for ts, value in ((rise, 1), (fall, 0)):
                trace.add("counter", START + ts, pid=FLINGER, name=layer, value=value)
        return self.last_frame(trace, "skipped")

    def test_a_buffer_reaches_the_counter_within_1_ms_or_by_a_transaction_within_5(self):
        for layer, limit in ((LAYER, 1), (f"BufferTX - {LAYER}", 5)):

            def skipped(delay, layer=layer):
                return self.shown([(0, 2, 10), (10, 12 + delay, 30)], layer)

            self.sides(skipped, (limit, "1"), (limit + 0.001, ""))

    def test_a_latch_a_tenth_of_a_period_early_is_that_refreshs(self):
        def skipped(latch):
            return self.shown([(0, 2, 10), (10, 12, latch)])

        self.sides(skipped, (28.999, "0"), (29, "1"))

    def test_after_four_periods_at_rest_one_refresh_of_delay_is_not_seen(self):
        def skipped(rest):
            return self.shown([(0, 2, 50 - rest), (50, 52, 70)])

        self.sides(skipped, (40, "1"), (40.001, "0"))

    def test_a_layer_is_the_process_that_queued_more_than_three_quarters_of_its_buffers(self):
        def skipped(strays):
            frames = [(10 * n, 10 * n + (6 if n < strays else 2), 10 * n + 10) for n in range(12)]
            return self.shown(frames, "Wallpaper#0")

        self.sides(skipped, (2, "0"), (3, ""))
