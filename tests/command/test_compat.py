"""The tool of `make compat` fails on what it should, with a mock release and a mock build."""

from support import TOOLS, CommandTest, table

OLD = table("name ms evidence", ("a", 1, "slow"), ("b", 2, "late"))
CORRECTED = table("name ms evidence", ("a", 1, "slow"), ("b", 3, "late"))
LONGER = table("name ms evidence", ("a", 1, "slow"), ("c", 5, ""), ("b", 2, "late"))
SHORTER = table("name ms evidence", ("a", 1, "slow"))
REVERSED = table("name ms evidence", ("b", 2, "late"), ("a", 1, "slow"))

# The new output, the changes that are listed, and the failure, if any.
CASES = [
    (OLD, [], None),
    (table("name ms evidence more", ("a", 1, "slow", 7), ("b", 2, "late", 8)), [], None),
    (table("name more ms evidence", ("a", 7, 1, "slow"), ("b", 8, 2, "late")), [], "first line"),
    (table("name ms evidence more", ("a", 1, "slow", 7), ("b", 3, "late", 8)), [], "differs in ms"),
    (OLD.replace("slow", "slow\t7"), [], "differs"),
    (OLD.removesuffix("\n"), [], "lost"),
    ("", [], "first line"),
    (OLD.replace("slow", "too slow"), [], "differs in evidence"),
    (OLD.replace("slow", "too slow"), ["wording evidence"], None),
    (OLD, ["wording evidence"], None),
    (CORRECTED, ["columns ms"], None),
    (CORRECTED, ["columns name,evidence"], "differs in ms"),
    (CORRECTED, ["rows name=b"], None),
    (CORRECTED, ["rows name=a"], "differs in ms"),
    (CORRECTED, ["added name=b"], "lost: b"),
    (CORRECTED, ["all"], None),
    (CORRECTED, ["columns ms", "order"], "changes.tsv:2: no result needs"),
    (OLD, ["columns ms"], "changes.tsv:1: no result needs"),
    (LONGER, [], "differs in name"),
    (LONGER, ["added name=*"], None),
    (SHORTER, ["added name=*"], "lost: b"),
    (REVERSED, [], "differs in name"),
    (REVERSED, ["order"], None),
    (CORRECTED, ["answered"], "differs in ms"),
    (OLD, ["column ms"], "is no change"),
]


class CompatTest(CommandTest):
    def compare(self, output, changes=(), status=0, command="sum", corpus="corpus", glob="s*"):
        for side, text, code in ("work/release/build", OLD, 0), ("build", output, status):
            self.write(f"{side}/bin/sum", f"#!/bin/sh\nprintf '{text}'\nexit {code}").chmod(0o755)
        self.write("corpus/real/a.pftrace", "")
        self.write("work/samples/synthetic/b.pftrace", "")
        self.write("lists/commands", f"[traces]\n{command}\n[examples]\n")
        self.write("lists/changes.tsv", "".join(f"{glob}\t*\t{each}\twhy\n" for each in changes))
        return self.run_command([TOOLS / "compat", "--corpus", corpus, "lists", "work", "build"])

    def check(self, result, failure):
        self.assertEqual(result.status, 1 if failure else 0, result.stdout + result.stderr)
        self.assertIn(failure or "2 results compared", result.stdout + result.stderr)

    def test_only_listed_changes_and_added_columns_pass(self):
        for output, changes, failure in CASES:
            with self.subTest(output=output, changes=changes):
                self.check(self.compare(output, changes), failure)

    def test_the_exit_status_counts(self):
        self.check(self.compare(OLD, status=3), "the exit status was 0, and is 3")

    def test_a_change_covers_only_its_commands(self):
        self.check(self.compare(CORRECTED, ["all"], glob="other"), "differs in ms")

    def test_tables_in_files_count(self):
        self.check(self.compare(CORRECTED, command="sum >a.tsv"), "sum >a.tsv >a.tsv")

    def test_without_the_corpus_it_says_so(self):
        self.assertIn("skipped the real traces", self.compare(OLD, corpus="none").stdout)
