"""An object's door. It is the plain property that the baker reads, so any glTF export with custom properties has it."""
from __future__ import annotations

import math
from typing import Any

import bpy

WAYS = {"none": ("Not a Door", ""), "turn": ("Turns", "About its origin, on the world's Z axis"),
        "move": ("Slides", "Along the world's axes"), "animated": ("As Animated", "To its furthest key from now")}
STARTS: dict[str, object] = {"turn": {"turn": 90.0}, "move": {"move": [1.0, 0.0, 0.0]}, "animated": 1}


def _stored(owner: Any) -> Any:
    own = owner.get("probekiln")
    return own.get("door") if hasattr(own, "keys") else None


def _store(owner: Any, door: object) -> None:
    if not hasattr(owner.get("probekiln"), "keys"):
        owner["probekiln"] = {}
    if door is None:
        owner["probekiln"].pop("door", None)
    else:
        owner["probekiln"]["door"] = door


def _way(owner: Any) -> int:
    door = _stored(owner)
    keys = door.keys() if hasattr(door, "keys") else ()
    return list(WAYS).index(next((key for key in ("turn", "move") if key in keys), "animated" if door else "none"))


def _part(owner: Any, key: str) -> Any:
    door = _stored(owner)
    return door.get(key) if hasattr(door, "keys") else None


def _turn(owner: Any) -> float:
    degrees = _part(owner, "turn")
    return math.radians(degrees) if isinstance(degrees, (int, float)) else 0.0


def _move(owner: Any) -> tuple[float, float, float]:
    x, up, back = _part(owner, "move") or (0, 0, 0)
    return x, -back, up


PROPERTIES = {
    "probekiln_door": bpy.props.EnumProperty(
        name="Door", items=[(key, *words) for key, words in WAYS.items()], options=set(), get=_way,
        set=lambda owner, index: _store(owner, STARTS.get(list(WAYS)[index]))),
    "probekiln_door_turn": bpy.props.FloatProperty(
        name="Open Angle", subtype="ANGLE", soft_min=-math.pi, soft_max=math.pi, options=set(), get=_turn,
        set=lambda owner, angle: _store(owner, {"turn": round(math.degrees(angle), 3)})),
    "probekiln_door_move": bpy.props.FloatVectorProperty(
        name="Open Offset", subtype="TRANSLATION", options=set(), get=_move,
        set=lambda owner, way: _store(owner, {"move": [way[0], way[2], -way[1]]})),
}


def register() -> None:
    for name, definition in PROPERTIES.items():
        setattr(bpy.types.Object, name, definition)


def unregister() -> None:
    for name in PROPERTIES:
        delattr(bpy.types.Object, name)
