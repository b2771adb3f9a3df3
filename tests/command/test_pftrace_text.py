"""pftrace2tsv on text systraces."""

import gzip
import zlib

from packets import TraceTest

HEADER = "# tracer: nop\n#\n"
SLEEP = "prev_comm=app prev_pid=5 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0"
RUN = "prev_comm=swapper/0 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=app next_pid=5"
EVENTS = f"""\
     app-5     (    5) [000] ...1  10.000100: tracing_mark_write: B|5|draw </script>
     app-5     (    5) [000] d..2  10.000200: sched_switch: {SLEEP} next_prio=120
  a [1]-b-7    (    5) [001] d.h3  10.000300: sched_wakeup: comm=app pid=5 prio=120 target_cpu=000
  <idle>-0     (-----) [000] d..2  10.000450: sched_switch: {RUN} next_prio=110
     app-5     (    5) [000] ...1  10.000500: tracing_mark_write: E|5
"""
COLUMNS = "kind ts dur tid name state waker irq"
ROWS = (
    "slice|10000100000|400000|5|draw </script>|||",
    "state|10000200000|100000|5||S||",
    "state|10000300000|150000|5||R|7|1",
    "state|10000450000||5||Running||",
)


def page(text):
    viewer = "<script>find('<script class=\"trace-data\">')</script>\n"
    block = f'  <script class="trace-data" type="application/text">\n{text}  </script>\n'
    return f"<!DOCTYPE html>\n<html>\n{viewer}{block}</html>\n"


class SystraceTest(TraceTest):
    def test_every_form_gives_the_same_rows(self):
        text = HEADER + EVENTS
        forms = {
            "plain": text,
            "no header": EVENTS,
            "spaces at the ends of lines": text.replace("\n", "  \n"),
            "atrace": "capturing trace... done\nTRACE:\n" + text,
            "atrace -z": b"capturing trace... done\nTRACE:\n" + zlib.compress(text.encode()),
            "page": page(text),
            "gzip": gzip.compress(page(text).encode()),
            "saved on Windows": "\ufeff" + text.replace("\n", "\r\n"),
            "no last newline": text.rstrip(),
            "out of order": HEADER + "".join(reversed(EVENTS.splitlines(keepends=True))),
        }
        for name, form in forms.items():
            with self.subTest(name):
                self.check("loss,slice,state", COLUMNS, form, *ROWS)

    def test_wakeup_is_ignored_where_there_is_waking(self):
        waking = "  io-8 (5) [001] d..3  10.000400: sched_waking: comm=app pid=5 prio=120\n"
        self.assertIn("10000400000|8", self.cells("state", "ts waker", HEADER + EVENTS + waking))

    def test_an_old_kernels_line_and_a_counter(self):
        line = "  <idle>-0  [002]  1234567.123456789: cpu_frequency: state=300000 cpu_id=1\n"
        self.check("counter", "ts cpu value", HEADER + line, "1234567123456789|1|300000")

    def test_the_pages_process_list_gives_names(self):
        dump = "PROCESS DUMP\nUSER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
        dump += "u0_a1 5 1 9 9 0 0 S com.example.app app_process\n"
        self.check("slice", "process", page(dump) + page(HEADER + EVENTS), "com.example.app")

    def test_overwritten_events_are_a_loss(self):
        text = HEADER + "# entries-in-buffer/entries-written: 5/25   #P:2\n" + EVENTS
        self.check("loss", "name value", text, "kernel_overrun|20")

    def test_a_cut_page_is_a_loss(self):
        cut = page(HEADER + EVENTS).partition("next_prio=110")[0]
        self.check("loss", "name", cut, "file_cut")

    def test_no_events(self):
        self.fails("pftrace2tsv", HEADER, "holds no events")
        self.fails("pftrace2tsv", "<!DOCTYPE html>\n<html></html>\n", "holds no ftrace events")

    def test_compressed_text_whose_line_ends_a_terminal_changed(self):
        # Stored blocks keep each LF and CR of the text, and outlast one read.
        text = HEADER + "# a comment\r\n" * 9000 + EVENTS
        packed = b"capturing trace... done\nTRACE:\n" + zlib.compress(text.encode(), 0)
        forms = [packed.replace(b"\n", end) for end in (b"\r\n", b"\r\r\n")]
        for form in *forms, packed.replace(b"TRACE:\n", b"TRACE:\r\n"):
            self.check("loss,slice,state", COLUMNS, form, *ROWS)

    def test_a_mark_under_the_name_that_a_compiler_gave_its_function(self):
        for suffix in ".llvm.4417093358210664521", ".cfi", ".isra.0":
            text = EVENTS.replace("mark_write", f"mark_write{suffix}")
            self.check("loss,slice,state", COLUMNS, text, *ROWS)

    def test_a_suspend_and_an_oom_kill(self):
        text = HEADER + "".join(
            f"  app-5 (5) [000] .... {line}\n"
            for line in (
                "1.000000: suspend_resume: machine_suspend[3] begin",
                "3.000000: suspend_resume: machine_suspend[3] end",
                "4.000000: mark_victim: pid=77 uid=10100",
            )
        )
        rows = "machine_suspend(3)|2000000000|", "mem.oom_kill|0|77"
        self.check("loss,slice", "name dur tid", text, *rows)

    def test_a_switch_out_of_order_is_a_loss(self):
        self.check("loss,sched", "kind", EVENTS, "sched", "sched")
        late = f"  app-5 (5) [000] d..2  10.000440: sched_switch: {SLEEP} next_prio=120\n"
        for kinds in "loss,sched", "loss", "meta,loss":
            self.assertIn("switches_lost|1", self.cells(kinds, "name value", EVENTS + late))

    def test_an_app_is_named_after_its_main_thread_where_nothing_lists_it(self):
        text = HEADER + "".join(
            f"  {name}-{pid} ({pid}) [000] .... 1.0{at}0000: tracing_mark_write: {mark}\n"
            for name, pid in (("org.notes", 5), ("org.maps", 6))
            for at, mark in enumerate([f"B|{pid}|Choreographer#doFrame", f"E|{pid}"])
        )
        for reader in "cat", "pftrace2tsv":
            rows = self.rows(f"{reader} | slicesum -p org.maps", text)
            self.assertEqual([row["process"] for row in rows], ["org.maps"])
