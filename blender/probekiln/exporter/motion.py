"""Leaves out what is animated, as the baker does when a glTF has the animations."""
from __future__ import annotations

import re
from typing import Any

from .output import Output
from .properties import settings
from .snapshot import Item

_TRANSFORM = re.compile(r"(^|\.|^delta_)(location|rotation_\w+|scale)$")


def leave_out_moving(items: list[Item], output: Output) -> None:
    moves = {source: _moves(source) for source in {item.source for item in items}}
    shown = [item for item in items if item.mesh or item.lamp]
    moving = [item for item in shown
              if any(moves[above.source] for above in item.lineage()) and not _is_in_a_door(item)]
    if sum(bool(item.mesh) for item in moving) > 0.9 * sum(bool(item.mesh) for item in shown):
        return  # It is the level itself that moves, as on a turntable.
    for item in moving:
        if item.inherited_flag("contribute") is None:
            item.properties["contribute"] = False
            output.warn("left-out", f'"{item.name}" is animated, so it is left out unless a bake file poses it; '
                        "give it the custom property contribute = 1 to bake it as it stands", item.name)


def key_frames(source: Any) -> set[float]:
    """Those of the curves that move it. There are none if it keeps still."""
    return {key.co.x for curve in _curves(source.animation_data) if _is_moving(curve) for key in curve.keyframe_points}


def _is_moving(curve: Any) -> bool:
    return bool(_TRANSFORM.search(curve.data_path)) and len({key.co.y for key in curve.keyframe_points}) > 1


def _moves(source: Any) -> bool:
    rigs = [modifier.object for modifier in source.modifiers if modifier.type == "ARMATURE" and modifier.object]
    return any(_is_moving(curve) for owner in (source, *rigs) for curve in _curves(owner.animation_data))


def _is_in_a_door(item: Item) -> bool:
    return any(isinstance(settings(above.properties).get("door"), dict) for above in item.lineage())


def _curves(animation: Any) -> list[Any]:
    if not animation or not animation.action:
        return []
    if not hasattr(animation, "action_slot"):
        return list(animation.action.fcurves)
    # Since Blender 4.4 an action holds the curves of several objects.
    return [curve for layer in animation.action.layers for strip in layer.strips for bag in strip.channelbags
            if bag.slot_handle == animation.action_slot_handle for curve in bag.fcurves]
