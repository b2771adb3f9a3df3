"""What the tests of the nightly job share."""

from concurrent.futures import ThreadPoolExecutor

from support import BUILD, DEMO, FIXTURES, CommandTest, parse_table

RECIPES = BUILD / "share" / "tabtrace"
LAUNCHES = FIXTURES / "examples" / "launches.systrace"


class NightTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.program("gnuplot")

    def night(self, *words, out="out", jobs=2, env=None):
        recipe = ["make", f"-j{jobs}", "-f", RECIPES / "nightly.mk", "TRACES=traces", f"OUT={out}"]
        return self.run_command([*recipe, *words], env=env)

    def passes(self, *words, **options):
        result = self.night(*words, **options)
        self.assertEqual(result.status, 0, result.stdout + result.stderr)
        return result

    def fails_with(self, message, *words):
        """The job fails, and both its log and its page say why."""
        result = self.night(*words)
        self.assertEqual(result.status, 2, result.stdout + result.stderr)
        self.assertRegex(result.stdout, message)
        self.assertRegex(self.read("out/index.html").replace("&#39;", "'"), message)
        return result

    def read(self, name):
        return (self.folder / name).read_text()

    def table(self, name):
        return parse_table(self.read(name))

    def record(self, build, seeds, options="--seconds 2"):
        """Simulates a run of the scenario `scroll` for each seed."""

        def simulate(run, seed):
            words = [f"scroll-{run:02}", "--seed", seed, "--noise", 0.2, *options.split()]
            self.generate("make-jank-trace", *words, into=f"traces/{build}")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(simulate, range(1, len(seeds) + 1), seeds))

    def add(self, name, sample):
        return self.write(f"traces/{name}", sample.read_bytes())

    def add_exports(self, stem):
        for export in DEMO.glob("*.xml"):
            self.add(f"{stem}.{export.name}", export)

    def files(self, folder, pattern="*"):
        root = self.folder / folder
        return {str(path.relative_to(root)): path for path in root.rglob(pattern) if path.is_file()}
