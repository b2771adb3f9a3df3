"""What the packets beside ftrace mean. The expected rows follow from trace_processor's rules."""

from packets import CLEARED, NEEDS_STATE, TraceTest, bundle, event, kernel, mark, snapshot

BEGIN, END, INSTANT, COUNTER = 1, 2, 3, 4
MS = 1000000
THREAD_TRACK = {10: 2, 13: CLEARED, 60: {1: 7, 4: {1: 5, 2: 6, 5: "io"}}}


def track_event(ts, kind, fields=None, packet=None):
    return {8: ts, 10: 2, 11: {9: kind, 11: 7, **(fields or {})}, **(packet or {})}


class DeviceTest(TraceTest):
    def test_meta(self):
        build = {45: {2: "google/panther/panther:14/UQ1A/1:user/release-keys", 5: 34}}
        packets = [kernel("5.10.157"), build, bundle(0, mark(10, 5, "B|5|a"), mark(90, 5, "E"))]
        facts = dict(row.split("|") for row in self.cells("meta", "name text", packets))
        wanted = {"trace_start": "10", "trace_end": "90", "device": "panther", "sdk": "34"}
        self.assertEqual({name: facts[name] for name in wanted}, wanted)
        self.assertIn("5.10.157", facts["kernel"])

    def test_an_emulators_fingerprint_names_no_device(self):
        self.assertNotIn("device", self.cells("meta", "name", [{45: {2: "sdk 12 test-keys"}}]))

    def test_clusters_count_from_the_weakest(self):
        big, little = {2: [500, 2800], 3: 1024}, {2: [300, 1800], 3: 160}
        rows = "0|1|1024|2800", "1|0|160|1800", "2|0|160|1800"
        self.check("cpu", "cpu cluster capacity max_khz", [{67: {1: [big, little, little]}}], *rows)

    def test_clusters_from_frequencies_that_change_together(self):
        changes = [(1, 0, 300), (1, 1, 300), (5, 2, 900), (9, 0, 600), (9, 1, 600), (14, 2, 2000)]
        events = (event(ms * MS, 0, 11, {1: khz, 2: cpu}) for ms, cpu, khz in changes)
        self.check("cpu", "cluster max_khz", [bundle(0, *events)], "0|600", "0|600", "1|2000")


class ClockTest(TraceTest):
    def test_a_time_before_boot_is_a_loss(self):
        packets = [snapshot({6: 50, 64: 900})]
        packets += [{10: 1, 8: ts, 58: 64, 38: {1: 7}} for ts in (200, 910)]
        rows = "loss||packets_dropped|1", "battery|60|batt.charge_uah|7"
        self.assertEqual(self.cells("loss,battery", "kind ts name value", packets), list(rows))

    def test_the_last_snapshot_before_a_time_converts_it(self):
        packets = [snapshot({6: 1000, 3: 100}), snapshot({6: 5000, 3: 200}), THREAD_TRACK]
        packets += [track_event(ts, INSTANT, packet={58: 3}) for ts in (50, 199, 201)]
        self.check("slice", "ts", packets, "950", "1099", "5001")

    def test_an_incremental_clock_in_microseconds(self):
        clocks = {10: 2, 6: {1: [{1: 6, 2: 90000}, {1: 64, 2: 10, 3: 1, 4: 1000}]}}
        packets = [THREAD_TRACK | {59: {58: 64}}, clocks]
        packets += [track_event(2, BEGIN), track_event(3, END)]
        self.check("slice", "ts dur", packets, "92000|3000")

    def test_clocks_are_chained(self):
        packets = [snapshot({6: 1000, 3: 100}), snapshot({3: 100, 200: 7}), THREAD_TRACK]
        self.check("slice", "ts", [*packets, track_event(8, INSTANT, packet={58: 200})], "1001")

    def test_a_packet_before_its_snapshot_waits_for_it(self):
        packets = [snapshot({6: 1}), THREAD_TRACK, track_event(110, INSTANT, packet={58: 3})]
        self.check("slice", "ts", [*packets, snapshot({6: 1000, 3: 100})], "1010")


class TrackEventTest(TraceTest):
    def named(self, ts, name, flags=NEEDS_STATE):
        interned = {12: {2: {1: 1, 2: name}}} if name else {}
        return track_event(ts, INSTANT, {10: 1}, {13: flags, **interned})

    def test_interned_names_last_until_a_clear(self):
        packets = [THREAD_TRACK, self.named(40, "old"), self.named(30, None)]
        packets += [self.named(10, "new", CLEARED)]
        rows = "10|new|io", "30|old|io", "40|old|io"
        self.check("slice", "ts name thread", packets, *rows)

    def test_a_gap_voids_the_state_until_a_clear(self):
        packets = [THREAD_TRACK, self.named(1, "a"), self.named(2, None) | {42: 1}]
        packets += [self.named(3, "b", CLEARED)]
        self.check("slice", "name", packets, "a", "b")
        self.assertIn("packets_dropped", self.cells("loss", "name", packets))

    def test_a_nested_track_belongs_to_its_ancestors_process(self):
        tracks = [{1: 1, 3: {1: 5, 6: "app"}}, {1: 2, 5: 1, 2: "net"}, {1: 7, 5: 2, 2: "dns"}]
        packets = [{10: 2, 13: CLEARED, 60: track} for track in tracks]
        packets += [track_event(10, BEGIN, {23: "lookup"}), track_event(25, END)]
        self.check("slice", "dur pid tid process name track", packets, "15|5||app|lookup|dns")

    def test_track_events_and_atrace_share_a_threads_stack(self):
        packets = [THREAD_TRACK, track_event(20, INSTANT, {23: "inner"})]
        packets += [bundle(0, mark(10, 6, "B|5|outer"), mark(30, 6, "E"))]
        self.check("slice", "name depth", packets, "outer|0", "inner|1")

    def test_an_incremental_counter_is_scaled_and_summed(self):
        track = {10: 2, 13: CLEARED, 60: {1: 7, 2: "sent", 8: {3: 3, 4: 1024, 5: 1}}}
        packets = [track, track_event(1, COUNTER, {30: 2}), track_event(2, COUNTER, {44: 0.5})]
        self.check("counter", "name value unit", packets, "sent|2048|B", "sent|2560|B")


class PowerTest(TraceTest):
    def test_a_rail_sample_has_its_own_time(self):
        named = {40: {1: {1: 3, 2: "S2M_VDD_CPUCL2", 3: "CPU(BIG)"}}}
        polled = {8: 99 * MS, 40: {2: [{1: 3, 2: 7, 3: 2**63 + 1}]}}
        row = f"{7 * MS}|S2M_VDD_CPUCL2|cpu.big|CPU(BIG)|{2**63 + 1}"
        self.check("rail", "ts name label subsystem value", [named, polled], row)

    def test_each_writer_numbers_its_own_rails(self):
        packets = [{10: writer, 40: {1: {1: 0, 2: name}}} for writer, name in ((2, "A"), (3, "B"))]
        packets += [
            {10: writer, 40: {2: {1: 0, 2: writer, 3: 10 * writer}}} for writer in (2, 3, 4)
        ]
        self.check("rail", "name value", packets, "A|20", "B|30", "B|40")

    def test_a_rail_without_a_name_is_a_loss(self):
        packets = [{8: 1, 40: {2: {1: 3, 2: 7, 3: 1}}}]
        self.check("loss,rail", "kind name", packets, "loss|descriptor_missing")

    def test_battery_derives_charge_and_power(self):
        packets = [{8: 1, 38: {3: -500000, 6: 8000000, 7: 4000000}}]
        rows = "batt.charge_uah|2000000", "batt.current_ua|-500000", "batt.voltage_uv|4000000"
        self.check("battery", "name value", packets, *rows, "batt.power_mw|2000")

    def test_energy_per_consumer_and_uid(self):
        packets = [{77: {1: {1: {1: 4, 4: "GPU"}}}}, {47: {1: {1: "com.app", 2: 10123}}}]
        packets += [{8: 1, 77: {2: 4, 3: 900, 4: {1: 10123, 2: 600}}}]
        self.check(
            "energy", "name uid package value", packets, "GPU|||900", "GPU|10123|com.app|600"
        )


class GpuTest(TraceTest):
    def packets(self, direction):
        spec = {1: 9, 2: "Read", 7: 7, 8: 22, 11: direction}
        values = [(10, {2: 1}), (30, {3: 2.5}), (60, {2: 3})]
        return [{52: {1: {1: spec}}}] + [{8: ts, 52: {2: {1: 9, **v}}} for ts, v in values]

    def test_a_value_looks_back(self):
        rows = "10|20|Read|2.5|B/s|9|0", "30|30|Read|3|B/s|9|0"
        self.check("gpu", "ts dur name value unit id gpu", self.packets(0), *rows)

    def test_unless_it_says_otherwise(self):
        self.check("gpu", "ts dur value", self.packets(2), "10|20|1", "30|30|2.5", "60||3")


class FrameTest(TraceTest):
    def test_a_frame_without_its_token_is_a_loss(self):
        packets = [{8: 1, 76: {kind: {1: kind, 3: 9, 4: 5}}} for kind in (3, 4)]
        self.check("loss,frame", "name value affects", packets, "packets_corrupt|2|frame")

    def test_layers_share_one_expected_frame(self):
        def frame(kind, cookie, layer, extra=None):
            return {8: 10, 76: {kind: {1: cookie, 2: 77, 3: 88, 4: 5, 5: layer, **(extra or {})}}}

        packets = [frame(3, 1, "a"), frame(3, 2, "b"), frame(4, 3, "a", {6: 2, 9: 128 | 64 | 4096})]
        packets += [frame(4, 4, "b", {6: 1, 7: 1, 9: 1})]
        packets += [{8: 20 + cookie, 76: {5: {1: cookie}}} for cookie in (1, 2, 3)]
        late = "App Deadline Missed, App Resynced Jitter, Buffer Stuffing|Late Present|0"
        rows = "11|expected|a|||", f"13|actual|a|{late}", "|actual|b|None|On-time Present|1"
        self.check(
            "frame", "dur timeline layer jank_type present_type on_time_finish", packets, *rows
        )


class SampleTest(TraceTest):
    def packets(self):
        interned = {5: {1: 1, 2: "main;`"}, 17: [{1: 1, 2: "lib"}, {1: 2, 2: "libapp.so"}]}
        interned |= {16: {1: 1, 2: "id"}, 19: {1: 1, 2: 1, 7: [1, 2]}, 7: {1: 1, 2: [1, 2]}}
        interned |= {6: [{1: 1, 2: 1, 3: 1, 4: 0x10}, {1: 2, 3: 1, 4: 0x2A}]}
        first = {10: 3, 13: CLEARED, 12: interned, 59: {12: {1: {2: 250, 4: 1}}}}
        return [first, {8: 9, 10: 3, 66: {1: 2, 2: 5, 3: 6, 4: 1}}]

    def test_a_sample_that_names_no_cpu_has_none(self):
        packets = [{8: 1, 66: {2: 5, 3: 6}}, {8: 2, 66: {1: 0, 2: 5, 3: 6}}]
        self.check("sample", "ts cpu", packets, "1|", "2|0")

    def test_a_stack_runs_from_root_to_leaf(self):
        row = r"2|5|6|libapp.so`main\x3b\x60;libapp.so`0x2a|4000000|ns|0x2a"
        self.check("sample", "cpu pid tid stack weight weight_unit stack_addr", self.packets(), row)

    def test_symbols_at_the_end_name_addresses_and_inlined_calls(self):
        lines = [{1: "inner", 2: "a.h", 3: 7}, {1: "outer", 2: "a.c", 3: 30}]
        symbols = {61: {1: "/lib/libapp.so", 2: "id", 3: {1: 0x2A, 2: lines}}}
        row = r"libapp.so`main\x3b\x60;libapp.so`outer;libapp.so`inner|;a.c:30;a.h:7"
        self.check("sample", "stack stack_sources", [*self.packets(), symbols], row)
