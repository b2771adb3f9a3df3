"""android-capture, against the mock adb of the examples. No test may reach a real adb."""

import os
import pty
import shutil
import subprocess

from support import BUILD, ENVIRONMENT, FIXTURES, ROOT, TOOLS, CommandTest, default_signals

MOCKS = FIXTURES / "examples" / "bin"
CONFIGS = ROOT / "pipelines" / "configs"
APP = "com.example.feed"
FOREVER = "1000000"
# Each command has two moments, before and after it reaches the phone.
SIGNALLING_ADB = """#!/bin/sh
pass_moment() {
    printf '%s\\n' "$*" >>moments
    name=$(sed -n "s/^$(grep -c . moments) //p" signals)
    [ -z "$name" ] || kill -s "$name" 0
}
pass_moment "$@"
"$MOCK_ADB" "$@"
status=$?
pass_moment "$@"
exit $status
"""


class CaptureTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.trace = self.succeeds([TOOLS / "make-rail-trace", 96]).bytes
        self.write("trace.pftrace", self.trace)
        self.write("fast/sleep", "#!/bin/sh\n").chmod(0o755)
        (self.folder / "tmp").mkdir()
        self.phone = self.folder / "mock-phone"
        self.output = self.folder / "out.pftrace"

    def environment(self, **mock):
        """A new phone. A second of waiting takes no time."""
        shutil.rmtree(self.phone, ignore_errors=True)
        path = [self.folder / "fast", MOCKS, ENVIRONMENT["PATH"]]
        return {
            "PATH": os.pathsep.join(map(str, path)),
            "TMPDIR": str(self.folder / "tmp"),
            "ANDROID_SERIAL": mock.pop("serial", ""),
            **{f"MOCK_{name.upper()}": str(value) for name, value in mock.items()},
        }

    def records(self, options, **mock):
        self.output.unlink(missing_ok=True)
        command = f"android-capture {options} -o out.pftrace"
        result = self.succeeds(command, env=self.environment(**mock))
        self.assertEqual(self.output.read_bytes(), self.trace)
        self.assertEqual(result.stdout, "")
        self.check_tidy()
        return result

    def refuses(self, options, message, status=1, left=0, **mock):
        self.write(self.output.name, "older")
        command = f"android-capture -o out.pftrace {options}"
        self.fails(command, "", message, status, env=self.environment(**mock))
        self.assertEqual(self.output.read_text(), "older")
        self.check_tidy(left)

    def check_tidy(self, left_on_phone=0):
        self.assertEqual(len(list(self.phone.glob("traces/*"))), left_on_phone)
        self.assertEqual([*self.folder.glob("tmp/*"), *self.folder.glob("*.part")], [])

    @property
    def config(self):
        return (self.phone / "config").read_text()

    @property
    def log(self):
        return (self.phone / "log").read_text()


class Recording(CaptureTest):
    def test_jank(self):
        self.assertNotIn("warning", self.records("jank", polls=6).stderr)
        self.assertRegex(self.config, r"^duration_ms: 20000\nbuffers { size_kb: 65536 }")
        for source in ("frametimeline", "sched_switch", "sched_waking", '"gfx"', "atrace_apps"):
            self.assertIn(source, self.config)
        self.assertNotIn("shell su ", self.log)

    def test_power_asks_the_phone_seldom(self):
        self.assertNotIn("warning", self.records("power", polls=8).stderr)
        for wanted in (
            *("duration_ms: 120000", "write_into_file: true", "battery_poll_ms: 250"),
            *("collect_power_rails", "estimation_breakdown", "VOLTAGE", "packages_list"),
            *("sched_switch", "cpu_frequency", "cpu_idle", "devfreq_frequency", "process_stats"),
        ):
            self.assertIn(wanted, self.config)
        self.assertEqual(self.log.count("test -d"), 9)

    def test_the_trace_can_be_piped(self):
        rows = self.rows("android-capture power | pftrace2tsv | railsum", env=self.environment())
        self.assertEqual(rows[0]["avg_mw"], "480.000")
        self.check_tidy()

    def test_time_and_size_in_every_spelling(self):
        for options in ("-t 1.5min -b 1GB", "-t90s -b1024m", "--time=90000ms --buffer 1g"):
            self.records(f"jank {options}")
            self.assertRegex(
                self.config, r"^duration_ms: 90000\n.* size_kb: 1048576 }\n.* size_kb: 16384 }"
            )

    def test_each_release_gets_a_config_that_it_knows(self):
        for api in (29, 30, 31, 33, 35):
            with self.subTest(api=api):
                self.records("jank", api=api)
                self.assertEqual("frametimeline" in self.config, api >= 31)
                self.assertEqual("sys_stats" in self.config, api >= 33)
                self.assertEqual("setprop" in self.log, api == 29)
                stderr = self.records("power", api=api).stderr
                self.assertEqual("VOLTAGE" in self.config, api >= 35)
                self.assertEqual("VOLTAGE" in stderr, api < 35)
                self.assertEqual("sys_stats" in self.config, api >= 33)
                self.records(f"memory -p {APP}", api=api)
                self.assertEqual("throttle_rss_stat" in self.config, api >= 33)

    def test_every_config_names_the_methods_of_binder_calls(self):
        for mode in "jank", "power", f"start -p {APP}", f"memory -p {APP}":
            self.records(mode)
            self.assertIn('atrace_categories: "aidl"', self.config)

    def test_sys_stats_with_nothing_to_poll_is_left_out_of_any_config(self):
        source = 'data_sources\n{ config { name: "linux.sys_stats"\n sys_stats_config { %s } } }\n'
        for period, is_sent in ("", False), ("meminfo_period_ms: 500", True):
            self.write("mine", source % period + "duration_ms: 1000\n")
            self.records("jank -c mine")
            self.assertEqual(self.config, source % period * is_sent + "duration_ms: 1000\n")

    def test_memory(self):
        stderr = self.records(f"memory -p {APP}").stderr
        self.assertRegex(stderr, f"no heap profile; {APP} must run.*profileable")
        for wanted in (
            *("proc_stats_poll_ms", "kmem/rss_stat", '"dalvik"', "gpu_mem/gpu_mem_total"),
            *("android.heapprofd", f'process_cmdline: "{APP}"', "duration_ms: 60000"),
        ):
            self.assertIn(wanted, self.config)
        self.assertNotIn("shell am ", self.log)

    def test_a_category_that_the_phone_lacks_is_left_out(self):
        stderr = self.records("jank", categories="aidl am gfx input view wm").stderr
        self.assertIn('lacks the atrace categories "binder_driver","dalvik"', stderr)
        self.assertNotIn('atrace_categories: "dalvik"', self.config)

    def test_a_config_edited_on_windows(self):
        self.records("jank", api=30)
        expected = self.config.replace("20000", "7000")
        edited = (CONFIGS / "jank.pbtxt").read_text().replace("20000", "7000")
        self.write("my config", "\ufeff" + edited.replace("\n", "\r\n"))
        self.assertIn("for 7 s", self.records("jank -c 'my config'", api=30).stderr)
        self.assertEqual(self.config, expected)

    def test_as_root(self):
        for su in "magisk", "aosp":
            self.records("power --su", rooted=su, polls=2)
            self.assertEqual((self.phone / "owner").read_text(), "root\n")
        self.refuses("power --su", "su does not work.*su: inaccessible")

    def test_a_phone_without_rails(self):
        self.trace = (FIXTURES / "examples" / "launches.systrace").read_bytes()
        self.write("trace.pftrace", self.trace)
        self.assertRegex(self.records("power").stderr, "no power rails.*railsum -g battery")
        self.assertNotIn("rails", self.records("jank").stderr)

    def test_loss_is_reported(self):
        self.succeeds([TOOLS / "make-jank-trace", "trace", "--seconds", "0.5", "--wrap"])
        self.trace = (self.folder / "trace.pftrace").read_bytes()
        self.assertRegex(self.records("jank").stderr, "pftrace2tsv: warning: .*wrap")

    def test_the_phone_may_be_unplugged_meanwhile(self):
        self.records("power -t 8s", polls=1, unplugged="[2-9]")

    def test_a_recording_that_overruns_is_told_once_to_end(self):
        self.records("jank -t 1s", polls=FOREVER)
        self.assertEqual(self.log.count("kill"), 1)


class Launching(CaptureTest):
    def test_the_app_is_stopped_and_then_launched_while_perfetto_records(self):
        self.trace = (FIXTURES / "examples" / "launches.systrace").read_bytes()
        self.write("trace.pftrace", self.trace)
        self.write("fast/sleep", '#!/bin/sh\necho "sleep $1" >>mock-phone/log\n')
        self.assertNotIn("warning", self.records(f"start -p {APP}", polls=4).stderr)
        steps = f"am force-stop '{APP}'\n.*perfetto .*\nsleep 2\n.*am start .* -n '{APP}/.Main'\n"
        self.assertRegex(self.log, steps)
        self.assertRegex(self.config, "^duration_ms: 12000\n")

    def test_a_trace_without_the_launch_is_kept_with_a_warning(self):
        self.assertRegex(self.records(f"start -p {APP}").stderr, "no launch of .*unlock the phone")

    def test_an_activity_may_be_named(self):
        chooser = "android/com.android.internal.app.ResolverActivity"
        self.refuses(f"start -p {APP}", f"or several; name one, as in -p {APP}/", activity=chooser)
        self.records(f"start -p '{APP}/.Main$Inner'", activity=chooser)
        self.assertIn(f"-n '{APP}/.Main$Inner'", self.log)
        self.refuses(f"start -p {APP}/.Gone", "(?s)cannot launch: .*does not exist")
        self.assertEqual(self.log.count("kill"), 1)

    def test_an_app_that_is_not_installed(self):
        for mode in "start", "memory":
            self.refuses(f"{mode} -p com.example", "com.example is not installed on MOCK1")
            self.assertNotIn("perfetto", self.log)


class Phones(CaptureTest):
    def test_each_state_has_its_remedy(self):
        for devices, message in (
            ("", "no phone is connected; .*USB debugging"),
            ("A\tunauthorized", "A is unauthorized; unlock it"),
            ("A\toffline", "A is offline; .*adb reconnect"),
            ("A\tno permissions (not in plugdev); see [the manual]", "plugdev.*udev rule"),
            ("A\trecovery", "'recovery', and cannot record"),
            ("A\tdevice\nB\tdevice", "choose one with -s: A, B"),
        ):
            with self.subTest(devices):
                self.refuses("jank", message, devices=devices)
                self.assertNotIn("shell", self.log)

    def test_a_phone_that_is_connecting_is_awaited(self):
        self.records("jank", first_devices="MOCK1\tauthorizing")

    def test_one_of_several(self):
        devices = "1e3\tdevice\n1000\tunauthorized"
        self.records("jank -s 1e3", devices=devices, serial="1000")
        self.records("jank", devices=devices, serial="1e3")
        self.refuses("jank -s C", "no phone with the serial C", devices=devices)

    def test_an_old_release(self):
        self.refuses("jank", "API level 28.*adb shell atrace", api=28)

    def test_no_adb(self):
        for name in ("dirname", "mktemp", "rm"):
            (self.folder / "fast" / name).symlink_to(self.program(name))
        env = {**self.environment(), "PATH": str(self.folder / "fast")}
        script = BUILD / "bin" / "android-capture"
        self.fails(["/bin/sh", script, "jank"], "", "adb is not on PATH", env=env)


class Failures(CaptureTest):
    def test_status_0_does_not_prove_a_trace(self):
        self.refuses("jank", "perfetto wrote no trace", trace="")

    def test_a_refused_config(self):
        self.write("mine", "no_such_field: 1\n")
        self.refuses("jank -c mine", "needs one line that starts with duration_ms")
        self.refuses("jank -c mine -t 1s", 'did not start.*No field named "no_such_field"')
        self.refuses("jank -c missing", "cannot read the config missing")

    def test_a_trace_that_did_not_arrive_stays_on_the_phone(self):
        left = "; the trace is left on MOCK1 as /data/misc/perfetto-traces/tabtrace-"
        self.refuses("jank", "cut short" + left, left=1, cut=100)
        self.refuses("jank --su", "cut short" + left, left=1, cut=100, rooted=1)
        self.refuses("jank -t 1s", "the phone is gone.*" + left, left=1, unplugged="[1-9]*")
        self.refuses("jank", "cannot be read" + left, left=1, trace=self.write("x", b"\xff" * 99))
        self.fails("android-capture jank >&-", "", left, env=self.environment())

    def test_the_output_is_checked_before_recording(self):
        for output, message in (("none/x", "cannot write none/x"), ("tmp", "is a folder")):
            self.refuses(f"jank -o {output}", message)
            self.assertFalse(self.phone.exists())

    def test_bad_usage(self):
        for options, message in (
            ("", "jank, power, start or memory"),
            ("start", "name it with -p"),
            ("memory", "name it with -p"),
            (f"jank -p {APP}", "leave out -p"),
            ("start -p 'a;b'", "not the name of a package"),
            ("heap", 'not "heap"'),
            ("jank x.pftrace", "name the file with -o"),
            ("jank -t 20", "not a duration"),
            ("jank -t 25h", "not a duration"),
            ("jank -b 64", "not a size"),
            ("jank -t", "-t needs a value"),
            ("jank --fast", "unknown option"),
        ):
            with self.subTest(options):
                self.refuses(options, message, status=2)

    def test_a_terminal_gets_no_trace(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        command = f"android-capture jank >{os.ttyname(terminal)}"
        self.fails(command, "", "name a file with -o", status=2, env=self.environment())


class Signals(CaptureTest):
    """Each signal is tried at every moment at which the script waits for adb."""

    def capture(self, signals):
        """Sends {moment: signal} to the script's process group. Returns the status and stderr."""
        self.write("fast/adb", SIGNALLING_ADB).chmod(0o755)
        self.write("signals", "".join(f"{at} {name}\n" for at, name in signals.items()))
        self.write("moments", "")
        self.output.unlink(missing_ok=True)
        result = subprocess.run(
            ["android-capture", "jank", "-t", "1s", "-o", self.output],
            cwd=self.folder,
            env={**ENVIRONMENT, **self.environment(polls=1), "MOCK_ADB": MOCKS / "adb"},
            capture_output=True,
            text=True,
            timeout=300,
            start_new_session=True,
            preexec_fn=default_signals,
        )
        return result.returncode, result.stderr

    def moments(self, first, last, signals=None):
        """From before the first command that has `first` to after the last that has `last`."""
        self.capture(signals or {})
        commands = (self.folder / "moments").read_text().splitlines()
        start = min(at for at, command in enumerate(commands, 1) if first in command)
        end = max(at for at, command in enumerate(commands, 1) if last in command)
        self.assertLess(start, end)
        return range(start, end + 1)

    def keeps(self, signals):
        with self.subTest(signals):
            self.assertEqual(self.capture(signals)[0], 0)
            self.assertEqual(self.output.read_bytes(), self.trace)
            self.check_tidy()

    def discards(self, signals, status):
        with self.subTest(signals):
            self.assertEqual(self.capture(signals)[0], status)
            self.assertFalse(self.output.exists())
            self.check_tidy()
            if (self.phone / "proc" / "4321").exists():
                self.assertEqual(self.log.count("kill"), 1)

    def test_ctrl_c_before_the_recording_leaves_nothing(self):
        for moment in self.moments("getprop", "atrace"):
            self.discards({moment: "INT"}, 130)

    def test_ctrl_c_keeps_the_trace(self):
        for moment in self.moments("--background", "test -d"):
            self.keeps({moment: "INT"})

    def test_ctrl_c_ends_the_recording_early(self):
        _, stderr = self.capture({self.moments("--background", "test -d")[0]: "INT"})
        self.assertIn("stopping", stderr)
        self.assertEqual(self.log.count("kill"), 1)

    def test_ctrl_c_during_the_copy_leaves_the_trace_on_the_phone(self):
        for moment in self.moments("test -s", "exec-out"):
            with self.subTest(moment):
                status, stderr = self.capture({moment: "INT"})
                self.assertRegex(stderr, "interrupted; the trace is left on MOCK1 as /data/")
                self.assertEqual(status, 1)
                self.check_tidy(left_on_phone=1)

    def test_a_second_ctrl_c_leaves_nothing(self):
        first = {self.moments("--background", "test -d")[0]: "INT"}
        for moment in self.moments("test -d", "exec-out", first):
            self.discards(first | {moment: "INT"}, 130)
            self.assertEqual(self.log.count("kill"), 1)

    def test_ctrl_c_held_down_leaves_nothing(self):
        start = self.moments("--background", "test -d")[0]
        self.discards(dict.fromkeys(range(start, 100), "INT"), 130)

    def test_a_termination_or_a_closed_terminal_leaves_nothing(self):
        for moment in self.moments("--background", "exec-out"):
            self.discards({moment: "TERM"}, 143)
            self.discards({moment: "HUP"}, 129)

    def test_a_kill_leaves_no_file_on_this_machine(self):
        for moment in self.moments("getprop", "exec-out")[1::2]:
            self.assertEqual(self.capture({moment: "KILL"})[0], -9)
            self.assertEqual([*self.folder.glob("tmp/*"), *self.folder.glob("out*")], [])

    def test_a_signal_does_not_stop_the_tidying(self):
        for moment in self.moments("rm -f", "rm -f"):
            self.keeps({moment: "INT"})
            self.keeps({moment: "TERM"})
