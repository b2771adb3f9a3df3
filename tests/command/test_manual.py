"""The manual against the programs: every example runs, and the options and columns agree."""

import re

from examples import PAGES, ExampleTest, column_lists, page_of
from manual import examples_of
from support import BUILD, ROOT

PROGRAMS = sorted(path.name for path in (BUILD / "bin").iterdir())
CLOSED_PIPE, CHECK_FAILED = 141, 3

TRACE = "pftrace2tsv trace.pftrace |"
PROFILE = "xct2tsv time-profile.xml |"
RAW_SAMPLES = "xct-export app.trace time-sample | xct2tsv |"
TOC = "xctrace export --input app.trace --toc |"
ENERGY = r"printf 'kind,ts,name,uid,package,value\nenergy,0,CPU,1,a,0\nenergy,9,CPU,1,a,9\n' |"

# For each list of columns on a page, commands that together write all of those and no other.
# A `cut` drops the columns that the user names.
TABLES = {
    "cpusum": [[f"cpusum -g {g} trace.pftrace" for g in ("process", "thread", "cluster")]],
    "freqsum": [[f"{TRACE} freqsum --every 1s"]],
    "gpuagg": [["pftrace2tsv game.pftrace | gpuagg --every 1s"]],
    "hangblame": [["hangblame trace.pftrace"]],
    "jankblame": [
        [f"{TRACE} jankblame"],
        [f"{TRACE} jankblame -g cause --every 1s"],
        ["jankblame -g breakdown trace.pftrace"],
        [f"{TRACE} jankblame -x $({TRACE} jankblame | sed -n 2p | cut -f 1)"],
    ],
    "janksum": [[f"{TRACE} janksum --every 1s"], [f"{TRACE} janksum -f"]],
    "memsum": [[f"{TRACE} memsum --every 1s"], [f"{TRACE} memsum -g gc --every 1s"]],
    "pftrace2tsv": [["pftrace2tsv trace.pftrace"]],
    "railblame": [
        [f"{TRACE} railblame --every 1s -g {g}" for g in ("process", "thread", "package -s draw")]
    ],
    "railsum": [
        [f"{TRACE} railsum -g {g}" for g in ("rail", "total --every 1s", "battery", "rail -s draw")]
        + [f"{ENERGY} railsum -g package"]
    ],
    "sliceblame": [
        [f"sliceblame -s layout {way} trace.pftrace"] for way in ("", "-e", "-v stacks")
    ],
    "slicesum": [["slicesum trace.pftrace"]],
    "stack-annotate": [
        [f"{PROFILE} stack-annotate 'Physics::step*'"],
        None,  # -a needs a real binary, which test_xct_symbolize.py has
    ],
    "stackname": [[f"{RAW_SAMPLES} stackname -b App@0x104f00000"]],
    "stacksum": [
        [f"{PROFILE} stacksum -v {view}" for view in views.split()]
        for views in ("heavy", "tree callers", "folded", "lines", "addrs", "chart")
    ],
    "startblame": [
        [f"startblame {way} launches.systrace" for way in ("", "-g phase", "-g reason")]
    ],
    "startsum": [["pftrace2tsv launches.systrace | startsum"]],
    "tracecmp": [["tracecmp trace.pftrace --vs trace.pftrace"]],
    "tracesum": [["tracesum -o out/game time-profile.xml"]],
    "tsvcheck": [[f"{TRACE} janksum | tsvcheck budgets.tsv"]],
    "tsvcmp": [["tsvcmp before/*.tsv --vs after/*.tsv | cut -f 2-"]],
    "tsvstat": [["pftrace2tsv -k slice trace.pftrace | tsvstat --every 1s dur"]],
    "waitsum": [["waitsum trace.pftrace"], ["waitsum -e trace.pftrace"]],
    "xct2tsv": [["xct-export app.trace syscall | xct2tsv", "xct2tsv time-profile.xml"]],
    "xctoc": [[f"{TOC} xctoc"], [f"{TOC} xctoc -i"]],
}


def examples_in_markdown(text):
    return re.findall(r"^\$ (.*)", "".join(text.split("```")[1::2]), re.MULTILINE)


def options_in_page(text):
    items = re.findall(r"^\.It (?:Fl (\w) , )?Fl (-\S+)( .*)?", text, re.MULTILINE)
    return {(letter, f"-{name}", bool(argument)) for letter, name, argument in items}


def options_in_help(text):
    items = re.findall(r"^  (?:-(\w),|   ) (--\S+)( \S)?", text, re.MULTILINE)
    return {(letter, name, bool(argument)) for letter, name, argument in items}


class ManualTest(ExampleTest):
    def run_examples(self, source, examples):
        """In order, since one may use the files of those before it."""
        env = self.lay_out_examples()
        for example in examples:
            with self.subTest(source=source, example=example):
                result = self.run_command(["bash", "-o", "pipefail", "-c", example], env=env)
                statuses = [0]
                statuses += [CLOSED_PIPE] * bool(re.search(r"\| (head|tsvview -n)", example))
                statuses += [CHECK_FAILED] * bool(re.search("tsvcheck|tsvcmp -c", example))
                self.assertIn(result.status, statuses, result.stderr)
                if not re.search(" > |-o |^(cp|mkdir) ", example):
                    self.assertGreater(result.stdout.count("\n"), 1, "it shows no row")

    def test_the_examples_of_the_readme(self):
        self.program("gnuplot")
        examples = examples_in_markdown((ROOT / "README.md").read_text())
        self.assertTrue(examples)
        self.run_examples("README.md", examples)

    def test_the_readme_shows_what_its_commands_print(self):
        self.lay_out_examples()
        shown = re.findall(
            r"```console\n\$ (.*?)\n(.*?)```", (ROOT / "README.md").read_text(), re.S
        )
        self.assertEqual(len(shown), 3)
        for command, output in shown:
            self.assertEqual(self.succeeds(command).stdout, output)

    def test_the_examples_of_the_pages(self):
        self.program("gnuplot")
        for page in PAGES:
            examples = examples_of(page)
            self.assertTrue(examples or page.suffix == ".5", f"{page.name} has no example")
            self.run_examples(page.name, examples)

    def test_each_program_has_a_page_with_its_options(self):
        self.assertEqual([page.stem for page in PAGES if page.suffix == ".1"], PROGRAMS)
        for program in PROGRAMS:
            with self.subTest(program=program):
                options = options_in_help(self.succeeds([program, "--help"]).stdout)
                self.assertIn(("h", "--help", False), options)
                self.assertEqual(options_in_page(page_of(program)), options)

    def test_each_page_lists_the_columns_in_their_order(self):
        env = self.lay_out_examples()
        self.assertEqual([name for name in PROGRAMS if column_lists(page_of(name))], sorted(TABLES))
        for program, modes in TABLES.items():
            lists = column_lists(page_of(program))
            self.assertEqual(len(lists), len(modes), program)
            for documented, commands in zip(lists, modes):
                if commands:
                    with self.subTest(commands=commands):
                        self.check_columns(documented, commands, env, program == "xct2tsv")

    def check_columns(self, documented, commands, env, is_open):
        """An open list leaves out the columns that come from the input."""
        written = set()
        for command in commands:
            result = self.run_command(command, env=env)
            self.assertIn(result.status, (0, CHECK_FAILED), result.stderr)
            header = result.stdout.split("\n")[0].split("\t")
            written.update(header)
            if not is_open:
                self.assertEqual(header, [name for name in documented if name in header])
        self.assertEqual([name for name in documented if name not in written], [])

    def test_pages_refer_only_to_pages_of_ours_that_exist(self):
        ours = {page.name for page in PAGES}
        prefixes = tuple({name[:3] for name in ours})
        for page in PAGES:
            for name, section in re.findall(r"^\.Xr (\S+) (\d)", page.read_text(), re.MULTILINE):
                if name.startswith(prefixes) and name != "xctrace":
                    self.assertIn(f"{name}.{section}", ours, page.name)
