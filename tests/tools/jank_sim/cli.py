"""The command line."""

import argparse
import math
import os
import sys
from collections.abc import Callable
from dataclasses import replace

from .faults import CONSEQUENCES, PLANTED
from .other_scenarios import CHAT, MAPS
from .phone import Phone
from .scenario import Scenario
from .variations import moved_to_server, slowed, with_tiny_slices

LAUNCH_MS = 500  # with room for the frames around it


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


def _slice_and_factor(argument: str) -> tuple[str, float]:
    name, _, factor = argument.rpartition("=")
    return name, _between(0.01, 1000)(factor)


def _varied(scenario: Scenario, options: argparse.Namespace) -> Scenario:
    if options.overshoot:
        sizes = ((options.overshoot / 2, options.overshoot),)
        scenario = replace(scenario, overshoots=sizes, least_fault=0.08)
    if options.mixed:
        scenario = replace(scenario, minor_fault_rate=1.0, minor_share=options.mixed)
    app = replace(
        scenario.app,
        migrates=options.migrate,
        spare_buffers=options.spare_buffers,
        has_surface_view=options.surface_view,
    )
    tells_capacity = scenario.tells_capacity and not options.no_capacity
    scenario = replace(scenario, app=app, tells_capacity=tells_capacity)
    scenario = with_tiny_slices(scenario, options.tiny_slices)
    for name, factor in options.slow:
        scenario = slowed(scenario, name, factor)
    for name in options.to_binder:
        scenario = moved_to_server(scenario, name)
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
    add(
        "--slow",
        type=_slice_and_factor,
        action="append",
        default=[],
        metavar="SLICE=FACTOR",
        help="scale that slice's own work, in every frame or launch",
    )
    add(
        "--to-binder",
        action="append",
        default=[],
        metavar="SLICE",
        help="have system_server do that slice's own work, in a binder call",
    )
    add("--launches", type=int, default=0, metavar="N", help="cold launches of com.example.shop")
    add(
        "--launch-fault",
        type=_between(0, 600_000),
        default=0.0,
        metavar="MS",
        help="plant in each launch a fault this long, of one of the causes",
    )
    add("--tiny-slices", type=int, default=0, metavar="N", help="add N to each of the app's frames")
    add("--no-capacity", action="store_true", help="the trace does not rate its CPUs")
    add("--migrate", action="store_true", help="the app's threads change cluster within a frame")
    add(
        "--spare-buffers",
        type=int,
        choices=range(3),
        default=0,
        help="lengthen the app's buffer queue, and let it stay ahead after a late frame",
    )
    add("--surface-view", action="store_true", help="the app draws on its own threads, as Flutter")
    add("--plain-sched", action="store_true", help="full scheduler events, not compact_sched")
    add("--no-timeline", action="store_true", help="no frame timeline or vsync ids (Android 11)")
    add("--compress", action="store_true", help="use compressed_packets")
    add("--wrap", action="store_true", help="lose the oldest 40%% of the main buffer")
    options = parser.parse_args()
    if not 0 <= options.launches * (LAUNCH_MS + options.launch_fault) <= options.seconds * 1000:
        parser.error(f"each launch takes {LAUNCH_MS} ms and its fault; give more --seconds")
    try:
        scenario = _varied(scenarios[options.scenario], options)
    except ValueError as error:
        parser.error(str(error))
    try:
        with (
            open(f"{options.prefix}.pftrace", "wb") as trace,
            open(f"{options.prefix}.jank.tsv", "w") as truth,
            open(f"{options.prefix}.power.tsv", "w") as power,
            open(f"{options.prefix}.launch.tsv" if options.launches else os.devnull, "w") as key,
        ):
            phone = Phone(scenario, options, trace, truth, key)
            phone.run()
            phone.power.write_totals(power)
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(", ".join(f"{count} {what}" for what, count in phone.tally.items()), file=sys.stderr)
