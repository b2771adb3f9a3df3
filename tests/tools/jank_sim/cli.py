"""The command line."""

import argparse
import math
import sys
from collections.abc import Callable
from dataclasses import replace

from .faults import CONSEQUENCES, PLANTED
from .other_scenarios import CHAT, MAPS
from .phone import Phone
from .scenario import Scenario


def _between(low: float, high: float) -> Callable[[str], float]:
    def number(argument: str) -> float:
        if not low <= float(argument) <= high:
            raise argparse.ArgumentTypeError(f"must be between {low} and {high}")
        return float(argument)

    return number


def _causes(argument: str) -> list[str]:
    known = PLANTED + CONSEQUENCES
    for cause in argument.split(","):
        if cause not in known:
            raise argparse.ArgumentTypeError(f"'{cause}' is not one of {', '.join(known)}")
    return argument.split(",")


def _varied(scenario: Scenario, options: argparse.Namespace) -> Scenario:
    if options.overshoot:
        sizes = ((options.overshoot / 2, options.overshoot),)
        scenario = replace(scenario, overshoots=sizes, least_fault=0.08)
    if options.mixed:
        scenario = replace(scenario, minor_fault_rate=1.0, minor_share=options.mixed)
    return scenario


def main(default: Scenario, description: str | None) -> None:
    scenarios = {"feed": default, "chat": CHAT, "maps": MAPS}
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("prefix", metavar="OUT_PREFIX")
    add("--seconds", type=_between(0.5, math.inf), default=10, help="length (default 10)")
    add("--seed", type=int, default=1, help="the same seed gives the same files (default 1)")
    add("--hz", type=_between(30, 144), default=60, help="refresh rate (default 60)")
    add("--noise", type=_between(0, 100), default=1, help="background activity (default 1)")
    add(
        "--jank-rate",
        type=_between(0, 1),
        default=0.05,
        help="share of the app's frames with a planted fault (default 0.05)",
    )
    add("--causes", type=_causes, default=PLANTED, help="plant only these, separated by commas")
    add(
        "--slowdown",
        type=_between(-0.5, 4),
        default=0.0,
        metavar="F",
        help="scale the app's healthy work by 1+F",
    )
    add("--scenario", choices=scenarios, default="feed", help="the app and CPUs (default feed)")
    add(
        "--overshoot",
        type=_between(0.01, 10),
        metavar="PERIODS",
        help="size every fault to miss the deadline by at most this",
    )
    add(
        "--mixed",
        type=_between(0.01, 0.9),
        metavar="SHARE",
        help="add to each fault one of another cause, of up to this share of its size",
    )
    add("--plain-sched", action="store_true", help="full scheduler events, not compact_sched")
    add("--no-timeline", action="store_true", help="no frame timeline or vsync ids (Android 11)")
    add("--compress", action="store_true", help="use compressed_packets")
    add("--wrap", action="store_true", help="lose the oldest 40%% of the main buffer")
    options = parser.parse_args()
    try:
        with (
            open(f"{options.prefix}.pftrace", "wb") as trace,
            open(f"{options.prefix}.jank.tsv", "w") as truth,
            open(f"{options.prefix}.power.tsv", "w") as power,
        ):
            phone = Phone(_varied(scenarios[options.scenario], options), options, trace, truth)
            phone.run()
            phone.power.write_totals(power)
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(", ".join(f"{count} {what}" for what, count in phone.tally.items()), file=sys.stderr)
