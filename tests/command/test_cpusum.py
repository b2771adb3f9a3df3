"""cpusum, on tables whose answers follow from arithmetic."""

from jank_tables import HOG, START, UI, WORKER, asleep, running
from thread_tables import BlameTest, blocked, played, runnable

FIGURES = "cpu_ms runnable_ms share_pct threads wakeups"


def busy():
    """CPU 0 is little. The thread 900 has no name and no process."""
    trace = played(
        {
            UI: [4, asleep(1), runnable(2), running(2, cpu=0), runnable(1), 2],
            WORKER: [blocked(3), running(2, cpu=2)],
            HOG: [running(7, cpu=0)],
            900: [running(3, cpu=2)],
        }
    )
    for cpu, cluster in enumerate((0, 1, 1)):
        trace.add("cpu", START, cpu=cpu, cluster=cluster)
    return trace


class CpusumTest(BlameTest):
    def test_by_process(self):
        self.assertEqual(
            self.cells("cpusum", busy(), f"process pid {FIGURES}"),
            [
                "com.shop|100|10.000|3.000|50.00|2|2",
                "/system/bin/indexer|300|7.000|0.000|35.00|1|0",
                "||3.000|0.000|15.00|1|0",
            ],
        )

    def test_a_chosen_process_keeps_its_share_of_all(self):
        self.assertEqual(
            self.cells("cpusum -p com.shop -g thread", busy(), f"thread tid {FIGURES}"),
            ["com.shop|100|8.000|3.000|40.00|1|1", "loader|102|2.000|0.000|10.00|1|1"],
        )

    def test_a_wait_counts_for_the_cluster_on_which_the_thread_then_ran(self):
        self.assertEqual(
            self.cells("cpusum -p com.shop -g cluster", busy(), f"cluster {FIGURES}"),
            ["1|8.000|1.000|80.00|2|1", "0|2.000|2.000|20.00|1|1"],
        )

    def test_what_is_missing_is_named(self):
        self.assertIn("sched/sched_waking", self.succeeds("cpusum", busy().text()).stderr)
        self.fails("cpusum", busy().text(without=["state"]), "record the atrace category sched")
        self.fails("cpusum -g cluster", busy().text(without=["cpu"]), "does not tell the clusters")

    def test_bad_options(self):
        self.fails("cpusum -g core", "", "core.*cluster", status=2)
        self.fails("cpusum -p com.shoe", busy().text(), r"com\.shoe.*com\.shop")
