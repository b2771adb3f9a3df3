"""xct-symbolize, stackname and stack-annotate: on a compiled program, and with a mock of atos."""

import re
import shutil
import sys

from examples import column_lists, page_of
from instruments import cell, export
from support import BUILD, ENVIRONMENT, FIXTURES, CommandTest, table

LOAD = 0x104F00000
SOURCE = (FIXTURES / "two_loops.c.txt").read_text()
LONG_LOOP, SHORT_LOOP, CLOSING_BRACE, CALL = 6, 8, 9, 14


class Compiled(CommandTest):
    """The truth is what GNU objdump says of the program's lines."""

    def compile(self, *flags, base=0):
        if sys.platform == "darwin":
            self.lacks("GNU objdump")
        self.program("llvm-symbolizer")
        self.source = self.write("it's here/loops.c", SOURCE)
        self.succeeds(
            ["cc", "-g", "-O0", *(flags or ["-pie", "-fpie"]), "-o", "loops", self.source]
        )
        self.code = []  # (function, line, offset, text)
        function = line = None
        for text in self.succeeds("objdump -dl --no-show-raw-insn loops").stdout.splitlines():
            if match := re.fullmatch(r"\w+ <(.*)>:", text):
                function = match[1]
            elif match := re.match(r"/.*:(\d+)", text):
                line = int(match[1])
            elif match := re.fullmatch(r" +(\w+):\t(.*)", text):
                self.code.append((function, line, int(match[1], 16) - base, match[2]))
        main = [entry for entry in self.code if entry[0] == "main"]
        self.caller = next(after[2] for call, after in zip(main, main[1:]) if "<spin>" in call[3])
        self.offsets = self.on(LONG_LOOP)[:1] * 10 + self.on(SHORT_LOOP)[:1]

    def on(self, line):
        return [entry[2] for entry in self.code if entry[:2] == ("spin", line)]

    def raw_samples(self, offsets):
        callers = cell("text-addresses", f"{LOAD + self.caller} {0x7FF800001000} 0")
        rows = (
            f"<kperf-bt>{callers}{cell('text-address', LOAD + at)}</kperf-bt>" for at in offsets
        )
        return self.succeeds("xct2tsv", export("cp-user-callstack:kperf-bt", *rows)).stdout

    def profile(self, offsets, name=None):
        """As a time profile has them: each leaf is one past its instruction."""
        binary = f'<binary name="loops" load-addr="{LOAD:#x}" path="{self.folder}/loops"/>'
        rows = (
            f'<backtrace><frame name="{name or hex(LOAD + at + 1)}" addr="{LOAD + at + 1:#x}">'
            f"{binary}</frame></backtrace>"
            for at in offsets
        )
        return self.succeeds("xct2tsv", export("stack:backtrace", *rows)).stdout

    def shares(self, command, samples, key):
        return {
            row[key]: row["share_pct"] for row in self.rows(command, samples) if row["self"] != "0"
        }

    def test_raw_addresses_get_their_function_and_line(self):
        for flags, base in (((), 0), (("-no-pie",), 0x400000)):
            self.compile(*flags, base=base)
            samples = self.raw_samples(self.offsets)
            rows = self.rows(f"xct-symbolize --llvm loops@{LOAD:#x}", samples)
            self.assertEqual(list(rows[0]), samples.split("\n")[0].split("\t"))
            for row, line in zip(rows, [LONG_LOOP] * 10 + [SHORT_LOOP]):
                self.assertEqual(row["cp_user_callstack"], "0x7ff800001000;loops`main;loops`spin")
                sources = f";{self.source}:{CALL};{self.source}:{line}"
                self.assertEqual(row["cp_user_callstack_sources"], sources)
            self.assertEqual(
                [int(row["cp_user_callstack_offset"], 16) for row in rows], self.offsets
            )

    def test_a_leaf_one_past_the_last_instruction_stays_in_its_function(self):
        self.compile()
        (row,) = self.rows("xct-symbolize loops", self.profile(self.on(CLOSING_BRACE)[-1:]))
        self.assertEqual(row["stack"], "loops`spin")
        self.assertEqual(row["stack_sources"], f"{self.source}:{CLOSING_BRACE}")

    def test_perfetto_offsets(self):
        self.compile()
        stack = f"libc.so`0x1234;loops`{self.on(LONG_LOOP)[0]:#x}"
        data = table("kind stack stack_sources", ("meta", None, None), ("sample", stack, None))
        expected = ("sample", "libc.so`0x1234;loops`spin", f";{self.source}:{LONG_LOOP}")
        self.assertEqual(tuple(self.rows("xct-symbolize loops", data)[1].values()), expected)

    def test_each_line_has_its_text_and_share(self):
        self.compile()
        for command, samples in [
            (f"stack-annotate -b loops@{LOAD:#x} spin", self.raw_samples(self.offsets)),
            ("stack-annotate -b loops spin", self.profile(self.offsets)),
            ("stack-annotate spin", self.profile(self.offsets, "spin")),
        ]:
            result = self.succeeds(command, samples)
            self.assertEqual(
                [(row["line"], row["self"], row["share_pct"]) for row in result.rows],
                [("4", "0", "0.000"), ("5", "0", "0.000"), ("6", "10", "90.909")]
                + [("7", "0", "0.000"), ("8", "1", "9.091"), ("9", "0", "0.000")],
            )
            lines = SOURCE.expandtabs().replace("\\", "\\\\").split("\n")[3:9]
            self.assertEqual([row["text"] for row in result.rows], lines)
            self.assertEqual(result.stderr, "")

    def test_each_instruction_gets_its_own_samples(self):
        self.compile()
        spin = [entry for entry in self.code if entry[0] == "spin"]
        offsets = [entry[2] for i, entry in enumerate(spin) for _ in range(i + 1)]
        expected = [
            (hex(offset), str(line), str(i + 1), text.split()[0])
            for i, (_, line, offset, text) in enumerate(spin)
        ]
        for command, samples in [
            (f"stack-annotate -a -b loops@{LOAD:#x} spin", self.raw_samples(offsets)),
            ("stack-annotate -a spin", self.profile(offsets, "spin")),
        ]:
            rows = self.rows(command, samples)
            found = [(r["addr"], r["line"], r["self"], r["text"].split()[0]) for r in rows]
            self.assertEqual(found, expected)
            self.assertEqual(list(rows[0]), column_lists(page_of("stack-annotate"))[1])

    def test_sources_that_have_moved(self):
        self.compile()
        samples = self.profile(self.offsets, "spin")
        shutil.move(self.source.parent, self.folder / "moved")
        result = self.succeeds("stack-annotate spin", samples)
        self.assertRegex(result.stderr, "cannot read .*loops.c; .* -s")
        self.assertEqual({row["text"] for row in result.rows}, {""})
        self.assertIn("sink += i", self.succeeds("stack-annotate -s moved spin", samples).stdout)

    def test_mistakes_get_the_remedy(self):
        self.compile("-g0", "-pie", "-fpie")
        samples = self.profile([next(e[2] for e in self.code if e[0] == "spin")], "spin")
        self.fails("stack-annotate spin", samples, "no source lines; .*debug information")
        self.assertEqual(
            list(self.shares("stack-annotate -a spin", samples, "addr").values()), ["100.000"]
        )
        self.fails("stack-annotate spun", samples, "matches 'spun'; .*spin")
        self.fails("xct-symbolize loops@0x1000", samples, "another load address")
        self.assertRegex(
            self.succeeds("xct-symbolize loops", self.raw_samples([9])).stderr, "load address"
        )
        (self.folder / "loops").unlink()
        self.fails("stack-annotate -a spin", samples, "binary .*loops is not here; name it with -b")


class CrossCompiled(CommandTest):
    """For the phones' arm64, where the one `mul` is the long loop's and the `eor` the short's."""

    def compile(self, target, output, *link):
        for name in ("clang", "lld", "llvm-objdump", "llvm-symbolizer", "dsymutil"):
            self.program(name)
        self.write("loops.c", SOURCE)
        self.succeeds(["clang", "-target", target, "-g", "-O0", "-fpic", "-c", "loops.c"])
        self.succeeds(["lld", "-flavor", *link, "-o", self.write(output, ""), "loops.o"])
        code = self.succeeds(["llvm-objdump", "-d", "--no-show-raw-insn", output]).stdout
        mul, eor = (int(re.search(rf"(\w+):\s+{name}\s", code)[1], 16) for name in ("mul", "eor"))
        return [mul] * 10 + [eor]

    def assert_annotated(self, options, samples, key, expected):
        result = self.succeeds(f"stack-annotate --llvm {options} spin", samples)
        found = [(row[key].split()[0], row["self"]) for row in result.rows if row["self"] != "0"]
        self.assertEqual((found, result.stderr), (list(zip(expected, ("10", "1"))), ""))

    def test_an_app_and_its_dsym(self):
        link = ["darwin", "-arch", "arm64", "-platform_version", "macos", "12", "12"]
        addresses = self.compile("arm64-apple-macos12", "App.app/App", *link)
        self.succeeds("dsymutil App.app/App -o App.app.dSYM && rm loops.o")
        for kind, name, overshoot in (("kperf-bt", "callstack", 0), ("backtrace", "stack", 1)):
            leaves = (cell("text-address", at - 2**32 + LOAD + overshoot) for at in addresses)
            xml = export(f"{name}:{kind}", *(f"<{kind}>{leaf}</{kind}>" for leaf in leaves))
            samples = self.succeeds("xct2tsv", xml).stdout
            self.assert_annotated(f"-b App.app.dSYM@{LOAD:#x}", samples, "line", ("5", "8"))
            self.assert_annotated(f"-b App.app@{LOAD:#x}", samples, "line", ("5", "8"))
            self.assert_annotated(f"-a -b App.app@{LOAD:#x}", samples, "text", ("mul", "eor"))
        command = f"stack-annotate --llvm -a -b App.app.dSYM@{LOAD:#x} spin"
        self.fails(command, samples, "dSYM holds no instructions")
        self.write("universal", b"\xca\xfe\xba\xbe" + bytes(100))
        self.fails("xct-symbolize --llvm universal", samples, "lipo -thin")

    def test_an_android_library(self):
        addresses = self.compile("aarch64-linux-android", "libloops.so", "gnu", "-shared")
        rows = (("sample", f"libloops.so`{at:#x}", hex(at), None) for at in addresses)
        samples = table("kind stack stack_addr stack_sources", *rows)
        self.assert_annotated("-b libloops.so", samples, "line", ("5", "8"))
        self.assert_annotated("-a -b libloops.so", samples, "text", ("mul", "eor"))

    def test_homebrews_llvm_which_is_not_on_path(self):
        [address, *_] = self.compile("aarch64-linux-android", "libloops.so", "gnu", "-shared")
        samples = table("kind stack", ("sample", f"libloops.so`{address:#x}"))
        llvm = self.folder / "my brew/llvm"
        (llvm / "bin").mkdir(parents=True)
        for name in "llvm-objdump", "llvm-symbolizer":
            (llvm / "bin" / name).symlink_to(self.program(name))
        command = [BUILD / "bin/xct-symbolize", "libloops.so"]
        env = {"PATH": str(self.folder / "bin")}
        self.fails(command, samples, "install llvm", env=env)
        brew = f'#!/bin/sh\n[ "$*" = "--prefix llvm" ] && echo "{llvm}"\n'
        self.write("bin/brew", brew).chmod(0o755)
        self.assertEqual(self.rows(command, samples, env)[0]["stack"], "libloops.so`spin")


class Mocked(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(
            "App.app.dSYM/Contents/Resources/DWARF/App", "0x10|0x20|/a (1)/b.m:3|-[A b:] (in;)\n"
        )
        self.write("lib@2x", "0x10|0x21|-|helper(int)\n")
        path = f"{FIXTURES / 'examples/bin'}:{ENVIRONMENT['PATH']}"
        self.env = {"PATH": path, "ATOS_CALLS": str(self.folder / "calls")}

    def test_atos_is_called_once_for_each_binary(self):
        data = table(
            "ts stack stack_sources", *[(1, "0x9;0x2021;0x1010", None)] * 3, (2, None, None)
        )
        rows = self.rows("xct-symbolize App.app.dSYM@0x1000 lib@2x@2000", data, self.env)
        self.assertEqual(rows[2]["stack"], "0x9;lib@2x`helper(int);App`-[A b:] (in\\x3b)")
        self.assertEqual(rows[2]["stack_sources"], ";;/a (1)/b.m:3")
        self.assertEqual(rows[3], {"ts": "2", "stack": "", "stack_sources": ""})
        self.assertEqual(len((self.folder / "calls").read_text().splitlines()), 2)

    def test_a_debug_build_has_its_code_beside_the_stub(self):
        for folder in (
            "App.app",
            "Mac/App.app/Contents/MacOS",
            "App.app.dSYM/Contents/Resources/DWARF",
        ):
            self.write(f"{folder}/App", "0x10|0x20|-|stub\n")
            self.write(f"{folder}/App.debug.dylib", "0x10|0x20|-|work\n")
            self.write(f"{folder}/__preview.dylib", "")
            command = f"xct-symbolize {folder.partition('/Contents')[0]}@0x1000"
            [row] = self.rows(command, table("stack", ("0x1010",)), self.env)
            self.assertEqual(row["stack"], "App.debug.dylib`work")

    def test_a_failure_leaves_no_table(self):
        data = table("ts stack", (1, "0x1010;0x1011"))
        self.write("bad/atos", "#!/bin/sh\necho 'f (in App) + 1'\n").chmod(0o755)
        short = {"PATH": f"{self.folder / 'bad'}:{ENVIRONMENT['PATH']}"}
        for words, text, env, status, message in [
            ("lib@2x@1000", data, short, 1, "did not answer once for each"),
            ("lib@2x", data + "#error: died\n", self.env, 1, "earlier stage failed"),
            ("lib@2x", "", self.env, 1, "empty"),
            ("lib@2x", table("a b", (1, 2)), self.env, 1, "no column 'stack'"),
            ("none@0x1000", data, self.env, 1, "none: there is no such binary"),
            ("none@xyz", data, self.env, 2, "no address"),
            ("", data, self.env, 2, "name a binary"),
        ]:
            self.assertRegex(
                self.fails(f"xct-symbolize {words}", text, message, status, env).stdout, "^(#err|$)"
            )

    def test_names_from_a_table_of_ones_own(self):
        self.write("names.csv", "addr,symbol\n0x10,jitted\n")
        rows = self.rows("stackname -n names.csv", table("ts stack", (1, "0x10;0x20;0x10")))
        self.assertEqual(rows[0]["stack"], "jitted;0x20;jitted")
        self.fails("stackname", "", "either --binary", 2)

    def test_an_objective_c_method_is_no_option(self):
        data = table("stack stack_sources stack_addr", ("A`-[A b:]", "a.m:3", "0x1"))
        (row,) = self.rows(["stack-annotate", "-[A b:]"], data)
        self.assertEqual((row["file"], row["line"]), ("a.m", "3"))

    def test_a_path_from_a_trace_stays_text(self):
        path = "/x/$(touch made)'$(touch made)'"
        data = table("stack stack_sources stack_addr stack_binary", ("f", f"{path}:3", "0x1", path))
        (row,) = self.rows("stack-annotate f", data)
        self.assertEqual((row["file"], row["line"], row["share_pct"]), (path, "3", "100.000"))
        self.assertFalse((self.folder / "made").exists())
