"""The nightly job on a Slurm cluster, which `make test-slurm` starts."""

import re

from nights import RECIPES, NightTest
from support import DEMO


class SlurmTest(NightTest):
    def test_both_nodes_work_and_give_the_local_tables(self):
        self.record("b1", range(3), "--seconds 1")
        self.record("b2", range(3, 6), "--seconds 1")
        self.add_exports("b2/my game-01")
        self.passes(out="local")
        self.passes("RUN=srun", out="cluster", jobs=4)

        jobs = self.succeeds(["squeue", "--noheader", "--states=all", "--format=%j %N"]).stdout
        self.assertEqual(len(jobs.splitlines()), 7)
        self.assertEqual(set(jobs.splitlines()), {"tracesum n1", "tracesum n2"})
        local, cluster = self.files("local", "[!.]*"), self.files("cluster", "[!.]*")
        self.assertEqual(cluster.keys(), local.keys())
        self.assertIn("runs/b2/scroll-03.jank.tsv", local)
        for name, path in local.items():
            self.assertEqual(cluster[name].read_text(), path.read_text(), name)

    def test_inside_an_allocation_a_run_is_one_task(self):
        self.record("b1", range(2), "--seconds 1")
        self.passes(out="local")
        make = ["make", "-j2", "RUN=srun", "-f"]
        for number, shape in enumerate(["--ntasks=2", "--nodes=2"]):
            allocation = ["salloc", shape]
            self.write(
                f"{number}.pftrace", (self.folder / "traces/b1/scroll-01.pftrace").read_bytes()
            )
            self.succeeds([*allocation, *make, RECIPES / "rules.mk", f"{number}.rails.tsv"])
            rails = self.read("local/runs/b1/scroll-01.rails.tsv")
            self.assertEqual(self.read(f"{number}.rails.tsv"), rails)

            night = [RECIPES / "nightly.mk", "TRACES=traces", f"OUT={number}"]
            log = self.succeeds([*allocation, *make, *night, "RUN=srun --verbose"]).stderr
            self.assertEqual(re.findall(r"launching .*, (\d+) tasks", log), ["1", "1"])
            self.assertEqual(self.read(f"{number}/history.tsv"), self.read("local/history.tsv"))

    def test_the_pattern_rules_run_there_too(self):
        self.write("t.pftrace", (DEMO / "trace.pftrace").read_bytes())
        self.succeeds('make -f "$(tracesum --recipes)/rules.mk" RUN=srun t.rails.tsv')
        rails = self.succeeds("pftrace2tsv t.pftrace | railsum").stdout
        self.assertEqual(self.read("t.rails.tsv"), rails)
