"""tsvcheck: verdicts, statuses, and budgets as people type them."""

from support import CommandTest, table

RAILS = table(
    "name label samples seconds energy_mj avg_mw",
    ("S2M_CPUCL2", "cpu.big", 9, "2.000", "901.000", "450.500"),
    ("S3M_CPUCL1", "cpu.mid", 9, "2.000", "200.500", "100.250"),
    ("L2S_RFFE", "", 1, "", "", ""),
)
BUDGETS = "name measure min max"


class Tsvcheck(CommandTest):
    def check(self, budgets, summary=RAILS, options=()):
        self.write("budgets", budgets)
        result = self.run_command(["tsvcheck", *options, "budgets"], summary)
        return result.status, [(row["name"], row["verdict"]) for row in result.rows]

    def test_a_summary_whose_columns_were_moved_keeps_its_names(self):
        self.write("b.tsv", table("name measure max", ("com.*", "ttid_ms", 500)))
        [row] = self.rows("tsvcheck b.tsv", table("ttid_ms type package", (400, "cold", "com.a")))
        self.assertEqual((row["name"], row["value"], row["verdict"]), ("com.a", "400", "ok"))

    def test_a_value_at_its_limit_is_within_it(self):
        budgets = table(BUDGETS, ("*CPU*", "avg_mw", 100.25, 450.5))
        self.assertEqual(self.check(budgets), (0, [("S2M_CPUCL2", "ok"), ("S3M_CPUCL1", "ok")]))

    def test_each_breach_has_its_verdict(self):
        self.write("b", table(BUDGETS, ("*", "avg_mw", 200, 450), ("GPU*", "avg_mw", None, 1)))
        result = self.run_command("tsvcheck b", RAILS)
        expected = table(
            "name measure min max value verdict",
            ("S2M_CPUCL2", "avg_mw", 200, 450, 450.5, "over"),
            ("S3M_CPUCL1", "avg_mw", 200, 450, 100.25, "under"),
            ("L2S_RFFE", "avg_mw", 200, 450, None, "missing"),
            ("GPU*", "avg_mw", None, 1, None, "missing"),
        )
        self.assertEqual((result.status, result.stdout), (3, expected))

    def test_a_name_that_is_also_a_glob_matches_itself(self):
        summary = table("symbol self", ("-[View draw]", 5), ("-[View layout]", 50))
        status, verdicts = self.check("name,measure,max\n'-[View draw],self,9\n", summary)
        self.assertEqual((status, verdicts), (0, [("-[View draw]", "ok")]))

    def test_files_from_a_spreadsheet_give_the_same_verdicts(self):
        clean = table(BUDGETS, ("*CL2", "avg_mw", None, 450.25), ("*CL1", "avg_mw", 0.5, 100.25))
        expected = (3, [("S2M_CPUCL2", "over"), ("S3M_CPUCL1", "ok")])
        for saved in [
            lambda text: text,
            lambda text: text.replace("\t", ",").replace("\n", "\r\n"),
            lambda text: text.replace("0.", "0,").replace("\t", ";"),
            lambda text: "\ufeffWeek 52,,,\n\n" + text.replace("\t", ",").replace("avg_", "AVG_"),
        ]:
            self.assertEqual(self.check(saved(clean), saved(RAILS)), expected)

    def test_budgets_for_other_tables_and_scenarios_are_left_out(self):
        budgets = table(
            "scenario table name measure max",
            ("scroll*", "rails", "*CL2", "avg_mw", 500),
            ("video", "rails", "*CL1", "avg_mw", 1),
            ("", "frames", "*", "jank_pct", 1),
        )
        self.assertEqual(self.check(budgets, options=["-s", "scroll"]), (0, [("S2M_CPUCL2", "ok")]))
        self.assertEqual(self.check(budgets)[0], 3)

    def test_an_event_that_did_not_happen_counts_0(self):
        hangs = table("ts dur_ms process thread type cause evidence")
        no_hang = table("name measure max", ("*", "dur_ms", 0))
        self.assertEqual(self.check(no_hang, hangs), (0, [("*", "ok")]))
        stats = table("type count sum mean min p50 p90 p99 max", ("Microhang", *[1] * 8))
        budgets = [("Hang", "count", 0), ("Hang", "p90", 0), ("Micrhang", "count", 0)]
        self.assertEqual(
            self.check(table("name measure max", *budgets), stats),
            (3, [("Hang", "ok"), ("Hang", "missing"), ("Micrhang", "missing")]),
        )

    def test_faults(self):
        for budgets, message in [
            (
                "name,measure,max\n*,avg_mv,1\n",
                ":2: .* 'avg_mv'; the measures are samples, .*avg_mw",
            ),
            ("name,measure,min,max\n*,avg_mw,,\n", ":2: this budget has no limit"),
            ("name,measure,min,max\n*,avg_mw,2,1\n", "min is above its max"),
            ("name,measure,min,maximum\n*,avg_mw,1,2\n", "'maximum' would be ignored"),
            ("name,measure,min,mxa\n*,avg_mw,1,2\n", "'mxa' would be ignored"),
            ("name,measure,mni,max\n*,avg_mw,1,2\n", "'mni' would be ignored"),
            ("name,measure,min,limit\n*,avg_mw,1,2\n", "'limit' would be ignored"),
            ("name,measure,max\n*,avg_mw,5 mW\n", "'5 mW' in column max is not a number"),
            ("name,measure,max\n", "no budget below the header"),
            ("table,name,measure,max\nrail,*,avg_mw,1\n", "no table 'rail'; the tables are rails"),
            ("table,name,measure,max\nframes,*,jank_pct,1\n", "each budget is for another table"),
        ]:
            with self.subTest(message):
                self.write("b", budgets)
                self.fails("tsvcheck b", RAILS, message)
        self.fails("tsvcheck", RAILS, "no budgets are named", status=2)
