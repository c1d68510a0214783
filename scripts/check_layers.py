"""Fails if includes go round in a circle, or against the stated order of a folder's parts.

The parts of a folder are its subfolders, and its files with each header and its source as one.
"""
import collections
import graphlib
import os
import pathlib
import re
import sys
from typing import Iterable

# Each uses only those before it. docs/development.md says what they hold.
ORDERS = {
    "baker": ["model", "cpu", "math", "scene", "reach", "cache", "transport", "solver", "door", "shadowmask",
              "grid", "cube", "unwrap", "lightmap", "placement", "preview", "baker"],
}

Uses = dict[str, dict[str, str]]  # For each part, the parts that it uses, each with an include that shows it.


def find_uses(files: Iterable[pathlib.Path]) -> dict[str, Uses]:
    """By folder."""
    folders: dict[str, Uses] = collections.defaultdict(lambda: collections.defaultdict(dict))
    for file in files:
        for name in re.findall(r'(?m)^#include "([^"]+)"', file.read_text()):
            other = pathlib.Path(name if os.path.exists(name) else os.path.normpath(file.parent / name))
            user, used = file.with_suffix("").parts, other.with_suffix("").parts
            depth = len(os.path.commonprefix([user, used]))
            if other.exists() and depth < min(len(user), len(used)):
                folders["/".join(user[:depth])][user[depth]][used[depth]] = f"{file} includes {other}"
    return folders


def find_problems(folder: str, uses: Uses) -> list[str]:
    if order := ORDERS.get(folder):
        unknown = {*uses, *(part for used in uses.values() for part in used)} - set(order)
        if unknown:
            return [f"{folder}/{part} has no place in the order of {__file__}" for part in sorted(unknown)]
        return [f"{why}, which comes later" for part, used in uses.items() for other, why in used.items()
                if order.index(other) > order.index(part)]
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        return ["a cycle: " + "; ".join(uses[user][used] for used, user in zip(cycle, cycle[1:]))]
    return []


if __name__ == "__main__":
    found = find_uses(map(pathlib.Path, sys.argv[1:]))
    sys.exit("\n".join(problem for folder, uses in found.items() for problem in find_problems(folder, uses)) or 0)
