"""What the kernel's events mean. The expected rows follow from trace_processor's rules."""

from packets import (
    BLOCKED,
    CLEARED,
    PREEMPTED,
    SLEEPING,
    TraceTest,
    bundle,
    compact,
    event,
    kernel,
    mark,
    processes,
    snapshot,
    started,
    switch,
    waking,
)


class SchedTest(TraceTest):
    def test_a_turn_lasts_until_the_next_switch(self):
        events = switch(10, 0, 0, 5, 110), switch(30, 5, PREEMPTED, 6), switch(70, 6, SLEEPING, 0)
        rows = "10|20|2|5|t5|R+|110", "30|40|2|6|t6|S|120", "70||2|0|swapper||120"
        columns = "ts dur cpu tid thread state prio"
        self.check("sched", columns, [kernel(), bundle(2, *events)], *rows)

    def test_states_are_decoded_by_the_kernels_version(self):
        cases = [("5.10.1", 0x80, "I"), ("4.14.0", 0x100, "R+"), ("5.4.0", 0x200, "")]
        cases += [("4.9.0", 0x402, "I"), ("4.9.0", 0x82, "DK"), ("4.9.0", 0x1000, "R+")]
        cases += [("4.4.0", 0x800, "R+"), (None, 0x100, "W")]
        for release, bits, state in cases:
            with self.subTest(release=release, bits=bits):
                packets = [bundle(0, switch(1, 0, 0, 5), switch(2, 5, bits, 0))]
                self.check("sched", "state", packets + [kernel(release)] * bool(release), state, "")

    def test_a_lost_switch_leaves_the_turn_open(self):
        packets = [bundle(0, switch(1, 0, 0, 5), switch(9, 6, SLEEPING, 0))]
        self.check("sched", "tid dur state", packets, "5||", "0||")

    def test_a_cpus_first_compact_switch_opens_nothing(self):
        packets = [compact(0, [(10, 0, 5), (25, SLEEPING, 6), (45, BLOCKED, 0)])]
        self.check("sched", "ts dur tid state", packets, "25|20|6|D", "45||0|")

    def test_bundles_are_merged_by_time(self):
        late, early = bundle(0, mark(30, 5, "E")), bundle(1, mark(10, 5, "B|5|moved"))
        self.check("slice", "ts dur name", [late, early], "10|20|moved")

    def test_so_they_are_when_months_apart(self):
        """The merge tells apart only the times within 2 ** 52 ns of a base that it moves."""
        far = 2**52
        times = [1, far - 1, far, far + 1, far + 2, 3 * far, 3 * far + 1, 2**63 - far, 2**63 - 2]
        marks = [mark(ts, 5, f"C|5|x|{number}") for number, ts in enumerate(times)]
        expected = [f"{ts}|{number}" for number, ts in enumerate(times)]
        for cpus in (1, 2, 3):
            packets = [bundle(cpu, *marks[cpu::cpus]) for cpu in reversed(range(cpus))]
            self.check("counter", "ts value", packets, *expected)

    def test_events_before_the_start_are_ignored(self):
        packets = [started(20), bundle(0, mark(10, 5, "I|5|old"), mark(20, 5, "I|5|new"))]
        self.check("slice", "name", packets, "new")

    def test_events_count_once_every_cpu_has_data(self):
        first = bundle(0, mark(10, 5, "I|5|early"), mark(60, 5, "I|5|whole"))
        second = bundle(1, mark(70, 6, "I|6|too"), fields={10: 50})
        self.check("slice", "name", [first, second], "whole", "too")

    def test_another_ftrace_clock_is_converted(self):
        packet = bundle(0, mark(150, 5, "I|5|x"), fields={5: 4, 6: 100, 7: 1100})
        self.check("slice", "ts", [snapshot({6: 1000}), packet], "1150")


class StateTest(TraceTest):
    def test_sleep_wake_and_run(self):
        events = switch(10, 5, SLEEPING, 0), waking(30, 7, 5), switch(35, 0, 0, 5)
        rows = "10|20|S|||", "30|5|R||7|", "35||Running|1||"
        self.check("state", "ts dur state cpu waker irq", [bundle(1, *events)], *rows)

    def test_waking_changes_a_preempted_thread_but_not_a_runnable_one(self):
        events = switch(10, 5, 0, 6), switch(20, 6, PREEMPTED, 0), waking(30, 0, 5)
        packets = [kernel(), bundle(0, *events, waking(40, 0, 6))]
        rows = "5|10||R", "6|10|10|Running", "6|20|20|R+", "6|40||R"
        self.check("state", "tid ts dur state", packets, *rows)

    def test_a_compact_waking_is_by_the_cpus_thread(self):
        packets = [compact(0, [(10, 0, 7)], [(5, 4, 0), (20, 5, 0), (30, 6, 0x08)])]
        self.check("state", "tid waker irq", packets, "5|7|0", "6|7|1")

    def test_the_blocked_reason_comes_after_the_waking(self):
        reason = event(31, 7, 18, {1: 5, 2: 1, 3: 1})
        packet = bundle(0, switch(10, 5, BLOCKED, 0), waking(30, 7, 5), reason)
        packet |= {13: CLEARED, 12: {26: {1: 1, 2: "filemap_fault"}}}
        self.check("state", "state io_wait blocked_on", [packet], "D|1|filemap_fault", "R||")

    def test_a_packet_between_events_settles_a_tie_whatever_is_chosen(self):
        """CPU 1 goes last before the tie and so wins it, unless a packet comes between."""
        cpu0 = bundle(0, switch(10, 0, 0, 5), switch(50, 5, SLEEPING, 0))
        cpu1 = bundle(1, mark(20, 7, "C|7|x|1"), waking(50, 7, 5))
        self.check("state", "state", [cpu0, cpu1], "Running", "S")
        self.check("state", "state", [cpu0, cpu1, {8: 30, 38: {1: 1}}], "Running", "S", "R")


class TaskTest(TraceTest):
    def test_names_that_come_late_are_on_every_row(self):
        packets = [bundle(0, switch(1, 0, 0, 6)), processes(99, {5: "app"}, [(6, "worker", 5)])]
        self.check("sched", "pid tid process thread", packets, "5|6|app|worker")

    def test_a_reused_pid_is_another_process(self):
        events = mark(10, 5, "I|5|a"), event(20, 1, 240, {2: 5})
        events += event(30, 1, 235, {1: 5, 2: "second", 3: 0}), mark(40, 5, "I|5|b")
        packets = [processes(1, {5: "first"}), bundle(0, *events)]
        self.check("slice", "process name", packets, "first|a", "second|b")

    def test_a_new_thread_shares_its_makers_process_and_takes_its_last_name(self):
        events = event(10, 5, 235, {1: 6, 2: "app", 3: 0x10000}), event(20, 6, 236, {1: 6, 3: "io"})
        packets = [processes(1, {5: "app"}), bundle(0, *events)]
        self.assertIn("5|6|app|io", self.cells("thread", "pid tid process thread", packets))

    def test_uid_and_package(self):
        tree = {8: 1, 2: {1: {1: 5, 2: 4, 3: "com.app:remote --flag", 5: 1010123}}}
        packets = [tree, {47: {1: {1: "com.app", 2: 10123}}}]
        rows = self.cells("process", "pid process ppid uid package", packets)
        self.assertIn("5|com.app:remote|4|1010123|com.app", rows)


class SliceTest(TraceTest):
    def test_an_oom_kill_is_an_instant_on_its_victim(self):
        packets = [bundle(0, event(10, 5, 334, {1: 77}))]
        self.check("slice", "ts dur tid name", packets, "10|0|77|mem.oom_kill")

    def test_what_atrace_refused_is_a_loss(self):
        packets = [{34: {1: 1, 5: 'unknown tracing category "cam"\n'}}, bundle(0, mark(1, 5, "E"))]
        self.check("loss", "name affects", packets, "atrace_failed|slice,counter")
        self.assertIn('category "cam"', self.cells("loss", "text", packets)[0])

    def marks(self, *texts):
        return [bundle(0, *(mark(10 * at, 5, text) for at, text in enumerate(texts, 1)))]

    def test_nesting_and_strays(self):
        packets = self.marks("E", "B|5|a|b\n", "B|5|", "I|5|tick", "E|5", "E|5|x", "B|5|open")
        rows = "20|40|0|a|b", "30|20|1|[empty slice name]", "40|0|2|tick", "70||0|open"
        self.check("slice", "ts dur depth name", packets, *rows)

    def test_async_slices_pair_by_cookie(self):
        packets = self.marks("S|5|load|1", "S|5|load|2", "S|5|load|1", "F|5|load|1", "F|5|load|2")
        rows = "10|30|0|5||load", "20|30|0|5||load"
        self.check("slice", "ts dur depth pid tid track", packets, *rows)

    def test_slices_on_a_named_track_nest(self):
        packets = self.marks("G|5|net|get|1", "G|5|net|dns|1", "H|5|net|1", "H|5|net|get|1")
        self.check("slice", "dur depth name track", packets, "30|0|get|net", "10|1|dns|net")

    def test_a_name_stays_one_field(self):
        packets = self.marks(b'B|5|"a\tb\\c\xff\x01')
        self.check("slice", "name", packets, r"\x22a\tb\\c\x01")

    def test_a_binder_call_and_its_reply_name_each_other(self):
        client = event(10, 5, 50, {1: 1}), event(50, 5, 51, {1: 2})
        server = event(20, 9, 51, {1: 1}), event(40, 9, 50, {1: 2, 4: 5, 5: 1})
        rows = "5|40|binder transaction|9", "9|20|binder reply|5"
        self.check("slice", "tid dur name peer", [bundle(0, *client), bundle(1, *server)], *rows)

    def test_a_one_way_call_is_two_instants(self):
        packets = [bundle(0, event(10, 5, 50, {1: 1, 7: 1}), event(20, 9, 51, {1: 1}))]
        rows = "0|binder transaction async|9", "0|binder async rcv|5"
        self.check("slice", "dur name peer", packets, *rows)

    def test_a_failed_call_ends(self):
        events = event(9, 5, 485, {1: 0x40406300}), event(10, 5, 50, {1: 1})
        self.check("slice", "dur", [bundle(0, *events, event(17, 5, 486, {1: 0x7211}))], "7")

    def test_a_drivers_mark(self):
        begin, end = ({1: "flush", 2: 5, 3: ord(letter)} for letter in "BE")
        packets = [bundle(0, event(10, 5, 350, begin), event(14, 5, 350, end))]
        self.check("slice", "dur name", packets, "4|flush")

    def test_slices_past_the_depth_limit_are_a_loss(self):
        packets = self.marks(*["B|5|deep"] * 515)
        self.assertEqual(len(self.cells("slice", "name", packets)), 512)
        self.check("loss,slice", "kind value", packets, "loss|3", *["slice|"] * 512)


class CounterTest(TraceTest):
    def test_each_source(self):
        cases = [
            (11, {1: 300000, 2: 4}, "4|cpufreq|300000|kHz"),
            (13, {1: 4294967295, 2: 3}, "3|cpuidle|4294967295|"),
            (332, {1: 0, 2: 151000}, "|gpufreq|151000|kHz"),
            (509, {1: 315}, "|gpufreq|315000|kHz"),
            (541, {1: "17000010.devfreq_mif", 2: 421}, "|devfreq_mif|421|"),
            (541, {1: "dsu", 2: 7}, "|devfreq_dsu|7|"),
            (16, {1: "bus", 2: 9}, "|bus Frequency|9|"),
            (341, {2: -1500, 4: "skin"}, "|skin Temperature|-1500|mC"),
            (342, {1: 2, 2: "fan"}, "|fan Cooling Device|2|"),
            (3, {2: "C|5|queue|-9223372036854775807"}, "|queue|-9223372036854775807|"),
        ]
        for number, payload, row in cases:
            with self.subTest(row):
                packets = [bundle(0, event(1, 5, number, payload))]
                self.check("counter", "cpu name value unit", packets, row)

    def test_frequency_limits(self):
        packets = [bundle(0, event(1, 5, 12, {1: 300, 2: 900, 3: 6}))]
        rows = "Cpu 6 Max Freq Limit|900", "Cpu 6 Min Freq Limit|300"
        self.check("counter", "name value", packets, *rows)

    def test_a_fraction_is_no_counter(self):
        self.check("counter", "name", [bundle(0, mark(1, 5, "C|5|x|1.5"))])

    def test_polled_memory(self):
        packets = [{8: 1, 9: {1: {1: 5, 3: 2}}}, {8: 2, 7: {1: {1: 2, 2: 3}}}]
        self.check("counter", "pid name value unit", packets, "5|mem.rss|2048|B", "|MemFree|3072|B")
