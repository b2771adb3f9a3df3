"""Small heap profiles, in which main allocates, and calls leak."""

from packets import CLEARED, processes, snapshot, trace

FUNCTIONS = [{1: 1, 2: "main"}, {1: 2, 2: "leak"}]
FRAMES = [{1: 1, 2: 1, 3: 1}, {1: 2, 2: 2, 3: 1}]
STACKS = [{1: 1, 2: [1]}, {1: 2, 2: [1, 2]}]
MAPPING, PATH = {1: 1, 7: 3}, {1: 3, 2: "a.so"}
NAMES = {10: 2, 13: CLEARED, 12: {5: FUNCTIONS, 6: FRAMES, 7: STACKS, 17: PATH, 19: MAPPING}}
MAIN, LEAK = "a.so`main", "a.so`main;a.so`leak"


def heap_dump(ts, *samples, fields=None):
    """A sample is (stack, allocated, freed)."""
    dump = {1: 10, 9: ts, 2: [dict(zip((1, 2, 3), sample)) for sample in samples]}
    return {10: 2, 37: {5: dump | (fields or {})}}


def heap_trace(*leaked):
    """A dump each second, with these bytes held by leak, and 1000 by main."""
    dumps = [heap_dump(i * 10**9, (1, 1000, 0), (2, size, 0)) for i, size in enumerate(leaked, 1)]
    return trace(snapshot({6: 0, 4: 0}), processes(1, {10: "app"}), NAMES, *dumps)
