"""xct-record, against the mock xctrace of the examples."""

import shlex
import subprocess

from instruments import cell, document, export, write_trace
from support import ENVIRONMENT, FIXTURES, CommandTest, default_signals

EMPTY = export("name:string")
FILLED = export("name:string", cell("string", "Launching - Initial Frame Rendering"))


class XctRecord(CommandTest):
    def setUp(self):
        super().setUp()
        self.env = {"PATH": f"{FIXTURES / 'examples/bin'}:{ENVIRONMENT['PATH']}"}

    def device_gives(self, schemas, **special):
        tables = {f'schema="{name}"': FILLED for name in schemas.split()}
        tables |= {f'schema="{name.replace("_", "-")}"': xml for name, xml in special.items()}
        write_trace(self, "app.trace", tables)

    def files(self):
        return sorted(path.name for path in self.folder.glob("my runs/*"))

    def records(self, words, schemas):
        self.succeeds("rm -rf 'my runs/run.trace'")
        result = self.succeeds(f"xct-record -o 'my runs/run' {words}", env=self.env)
        names = sorted(["run.trace", *(f"run.{name}.xml" for name in [*schemas.split(), "toc"])])
        self.assertEqual(self.files(), names)
        self.assertEqual(sorted(result.stdout.splitlines()), [f"my runs/{n}" for n in names])
        self.words = (self.folder / "my runs/run.trace/words").read_text().splitlines()
        return result

    def refuses(self, words, message, status=1, left=(), mock=""):
        env = {**self.env, "MOCK_RECORD": mock}
        self.fails(f"xct-record -o 'my runs/run' {words}", "", message, status, env)
        self.assertEqual(self.files(), list(left))

    def test_each_mode_has_its_template_and_leaves_no_export_of_the_run_before(self):
        for mode, template, schemas in [
            ("launch", "App Launch", "life-cycle-period time-profile thread-state"),
            ("hitches", "Animation Hitches", "hitches hitches-frame-lifetimes potential-hangs"),
            ("hitches", "Animation Hitches", "hitches-summary OSSignpostIntervals"),
            ("cpu", "Time Profiler", "time-profile os-signpost"),
            ("memory", "Activity Monitor", "sysmon-process"),
            ("power", "Power Profiler", "ProcessSubsystemPowerImpact"),
        ]:
            self.device_gives(f"kdebug {schemas}")
            self.assertNotIn("warning", self.records(f"{mode} com.example.App", schemas).stderr)
            self.assertEqual(self.words[:2], ["--template", template])

    def test_tables_that_repeat_others_are_left_out(self):
        taken = "os-signpost-interval activity-monitor-process-live"
        self.device_gives(f"life-cycle-period os-signpost sysmon-process {taken}")
        self.records("memory -p App", taken)
        self.assertEqual(self.words[-2:], ["--attach", "App"])

    def test_a_table_without_rows_is_exported(self):
        self.device_gives("", hitches=EMPTY, potential_hangs=EMPTY, thread_state=document())
        stderr = self.records("hitches -p 7", "hitches potential-hangs").stderr
        self.assertEqual(stderr.count("warning"), 1)
        self.assertIn("lists thread-state, and exports nothing", stderr)
        self.assertEqual(self.succeeds("xct2tsv my*/run.potential-hangs.xml").stdout, "name\n")

    def test_a_recording_without_what_was_asked_for_gets_a_warning(self):
        attached = export("period:string", cell("string", "Foreground - Active"))
        self.device_gives("", life_cycle_period=attached, ProcessSubsystemPowerImpact=EMPTY)
        schemas = "life-cycle-period ProcessSubsystemPowerImpact"
        self.assertIn("no first frame", self.records("launch App", schemas).stderr)
        self.assertIn("must not be charging", self.records("power App", schemas).stderr)

    def test_words_reach_xctrace_as_they_are(self):
        self.device_gives("time-profile")
        odd = ["Ann's iPhone", "Thread State Trace", "My App.app", "-x", "", "$(touch ran) *"]
        words = "cpu -t 1.5min -d {} -i os_signpost -i {} {} -- {} {} {}"
        self.records(words.format(*map(shlex.quote, odd)), "time-profile")
        self.assertEqual(self.words[2:4], ["--time-limit", "90000ms"])
        instruments = ["--instrument", "os_signpost", "--instrument", odd[1]]
        self.assertEqual(
            self.words[7:], ["--device", odd[0], *instruments, "--launch", "--", *odd[2:]]
        )

    def test_failures_export_nothing_and_keep_the_trace(self):
        self.device_gives("time-profile", hitches=document())
        kept = {"left": ["run.part.trace"]}
        self.refuses("cpu -p 7", "status 21; check that the app runs", mock="no-pid")
        self.refuses("cpu -p 7", "status 57; .*xctrace list devices", mock="bad-options")
        self.refuses("cpu -p 7", r"status 2 \(Failed to attach", mock="no-attach", **kept)
        self.refuses("cpu -p 7", r"status 0 \(Hitches is not supp", mock="error", **kept)
        self.refuses("cpu -p 7", "(?s)Missing Template.*cannot be read", mock="unfinished", **kept)
        self.refuses("power -p 7", "no table ProcessSubsystemPowerImpact.*part.trace", **kept)
        self.refuses("hitches -p 7", "lists hitches, and exports nothing", **kept)

    def test_a_trace_is_never_replaced(self):
        self.write("my runs/run.trace/mine", "")
        self.refuses("cpu -p 7", "is there already", left=["run.trace"])

    def test_ctrl_c_keeps_the_recording(self):
        self.device_gives("time-profile")
        result = subprocess.run(
            ["xct-record", "cpu", "-p", "App", "-o", "my runs/run.trace"],
            cwd=self.folder,
            env={**ENVIRONMENT, **self.env, "MOCK_RECORD": "ctrl-c"},
            capture_output=True,
            text=True,
            timeout=300,
            start_new_session=True,
            preexec_fn=default_signals,
        )
        self.assertIn("Stopping recording", result.stderr)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.files(), ["run.time-profile.xml", "run.toc.xml", "run.trace"])

    def test_bad_usage(self):
        for words, message in [
            ("", "launch, hitches, cpu, memory or power"),
            ("leaks App", 'not "leaks"'),
            ("launch -p App", "name the app to launch"),
            ("cpu", "or a running one with -p"),
            ("cpu -p App App", "not both"),
            ("cpu App -x", "go after --"),
            ("cpu App -t 5", "not a duration"),
            ("cpu App -o runs/", "add a name for the run"),
        ]:
            self.refuses(words, message, status=2)
        self.fails("xct-record cpu App", "", "give -o PREFIX", 2)
