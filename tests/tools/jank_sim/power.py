"""Power rails, the battery and the per-uid energy estimate, from the simulated activity."""

from random import Random
from typing import TextIO

from .kernel import MS, SECOND
from .recorder import Recorder, Source
from .system import System
from .wire import float32, nested, number, numbers, text

INTERVAL = 250 * MS
GPU_BUSY_MW, CPU_IDLE_MW, BATTERY_VOLTS, BATTERY_UAH = 1400, 4, 3.9, 4_600_000
# Rail, subsystem, milliwatts at rest, and milliwatts per milliwatt that the CPUs and GPU use.
OTHER_RAILS = (
    ("S1M_VDD_MIF", "MIF", 45, 0.10),
    ("S5M_VDD_INT", "INT", 30, 0.04),
    ("S4S_VDD2H_MEM", "DDR", 22, 0.05),
    ("S5S_VDDQ_MEM", "DDR", 4, 0.02),
    ("VSYS_PWR_DISPLAY", "Display", 310, 0),
    ("VSYS_PWR_MODEM", "Modem", 60, 0),
    ("VSYS_PWR_WLAN_BT", "WLAN-BT", 24, 0),
    ("S9S_VDD_AOC", "AOC", 9, 0),
)


class PowerMeter:
    def __init__(self, system: System, recorder: Recorder, rng: Random) -> None:
        self._system, self._kernel = system, system.kernel
        self._recorder = recorder
        self._rng = rng
        # The consumers, whose use is known by uid, come first.
        self._consumers = [
            (c.spec.rail, c.spec.subsystem, CPU_IDLE_MW * c.spec.cores)
            for c in self._kernel.clusters
        ] + [("S2S_VDD_G3D", "GPU", 6)]
        self._rails = self._consumers + [rail[:3] for rail in OTHER_RAILS]
        self._energy = [rng.uniform(1e9, 3e10) for _ in self._rails]  # uWs since boot
        self._busy_energy = [0.0] * len(self._consumers)
        self._first = [int(energy) for energy in self._energy]
        self._first_ms = self._last_ms = self._kernel.now // MS
        self._charge_uah = BATTERY_UAH * 0.67
        self._describe_consumers()
        self._sample(
            *(
                nested(1, number(1, index), text(2, rail), text(3, name), number(4, 1024))
                for index, (rail, name, _) in enumerate(self._rails)
            )
        )

    def write_totals(self, out: TextIO) -> None:
        print("rail", "subsystem", "energy_uws", "seconds", sep="\t", file=out)
        seconds = f"{(self._last_ms - self._first_ms) * MS / SECOND:.3f}"
        for (rail, subsystem, _), first, last in zip(self._rails, self._first, self._energy):
            print(rail, subsystem, int(last) - first, seconds, sep="\t", file=out)

    def _describe_consumers(self) -> None:
        self._emit(
            77,
            nested(
                1,
                *(
                    nested(
                        1,
                        numbers(index, 0 if name == "GPU" else index),
                        text(3, "OTHER" if name == "GPU" else "CPU_CLUSTER"),
                        text(4, name if name == "GPU" else rail.rpartition("_")[2]),
                    )
                    for index, (rail, name, _) in enumerate(self._consumers)
                ),
            ),
        )

    def _sample(self, *rail_descriptors: bytes) -> None:
        kernel = self._kernel
        for cpu in kernel.cpus:
            kernel.settle(cpu)
        gpu = {uid: ns * GPU_BUSY_MW / MS for uid, ns in self._system.gpu_ns_by_uid.items()}
        by_uid = [*(cluster.energy_by_uid for cluster in kernel.clusters), gpu]
        elapsed_ms, self._last_ms = kernel.now // MS - self._last_ms, kernel.now // MS
        used = 0.0
        if elapsed_ms:
            totals = [sum(energies.values()) for energies in by_uid]
            busy = [total - before for total, before in zip(totals, self._busy_energy)]
            self._busy_energy = totals
            busy += [share * sum(busy) for *_, share in OTHER_RAILS]
            for index, (_, _, rest_mw) in enumerate(self._rails):
                added = busy[index] + rest_mw * elapsed_ms * self._rng.uniform(0.96, 1.04)
                self._energy[index] += added
                used += added
            self._sample_battery(used / 0.9, elapsed_ms)  # regulators lose a tenth
        self._emit(
            40,
            *rail_descriptors,
            *(
                nested(2, numbers(index, self._last_ms, int(energy)))
                for index, energy in enumerate(self._energy)
            ),
        )
        for index, energies in enumerate(by_uid):
            rows = (nested(4, numbers(uid, int(uws))) for uid, uws in sorted(energies.items()))
            self._emit(77, number(2, index), number(3, int(self._energy[index])), *rows)
        kernel.at(kernel.now + INTERVAL, self._sample)

    def _sample_battery(self, used_uws: float, elapsed_ms: int) -> None:
        current_ua = -int(used_uws / elapsed_ms * 1000 / BATTERY_VOLTS)
        self._charge_uah -= used_uws / BATTERY_VOLTS / 3600
        self._emit(
            38,
            number(1, int(self._charge_uah)),
            float32(2, round(100 * self._charge_uah / BATTERY_UAH)),
            number(3, current_ua),
            number(4, current_ua),
            number(7, int(BATTERY_VOLTS * 1e6)),
        )

    def _emit(self, field: int, *parts: bytes) -> None:
        self._recorder.packet(Source.POWER, nested(field, *parts), self._kernel.now)
