"""Scenarios that differ from another in one respect, as two builds of an app do."""

import itertools
from collections.abc import Callable
from copy import copy
from dataclasses import replace

from .scenario import AppSpec, Scenario, Step

Steps = tuple[Step, ...]


def _edited(scenario: Scenario, name: str, edit: Callable[[Step], None]) -> Scenario:
    """With `edit` applied to a copy of every step of that name, in frames and in the launch."""
    found = []

    def steps(old: Steps) -> Steps:
        new = tuple(copy(step) for step in old)
        for step in new:
            step.children = steps(step.children)
            if step.name == name:
                found.append(step)
                edit(step)
        return new

    def app(spec: AppSpec) -> AppSpec:
        return replace(
            spec, ui=steps(spec.ui), render=steps(spec.render), messages=steps(spec.messages)
        )

    launch = scenario.launch._replace(
        app=app(scenario.launch.app), steps=steps(scenario.launch.steps)
    )
    scenario = replace(scenario, app=app(scenario.app), launch=launch)
    if not found:
        raise ValueError(f"the scenario has no slice named '{name}'")
    return scenario


def slowed(scenario: Scenario, name: str, factor: float) -> Scenario:
    def edit(step: Step) -> None:
        step.ms *= factor

    return _edited(scenario, name, edit)


def with_tiny_slices(scenario: Scenario, count: int) -> Scenario:
    """Of a microsecond each, early in the frame, and under as many names as a view tree has."""
    verbs = ("prepare", "clip", "sync", "pin", "damage", "push")
    nouns = ("Text", "Icon", "Row", "Card", "Chip", "Badge", "Layer", "Path")
    names = itertools.cycle(verb + noun for verb in verbs for noun in nouns)

    def edit(step: Step) -> None:
        step.children += tuple(Step(name, 0.001) for name in itertools.islice(names, count))

    return _edited(scenario, "prepareTree", edit)


def moved_to_server(scenario: Scenario, name: str) -> Scenario:
    """The slice takes about as long as before, but spends it in a binder call."""

    def edit(step: Step) -> None:
        step.wait, step.wait_ms, step.ms = "binder", step.ms, 0.01

    return _edited(scenario, name, edit)
