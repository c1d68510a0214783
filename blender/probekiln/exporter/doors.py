"""Gives each door that opens as it is animated that pose in numbers, since the glTF has no animations."""
from __future__ import annotations

from typing import Any

from mathutils import Matrix

from .axes import numbers, quaternion, y_up
from .motion import key_frames
from .output import Json
from .properties import discard, flag, settings
from .snapshot import Item


def pose_animated_doors(scene: Any, items: list[Item]) -> None:
    """Each topmost object that moves becomes a door of its own."""
    marked = [item for item in items if flag(settings(item.properties).get("door"))]
    for door in marked:
        inside = [item for item in items if door in item.lineage()]
        moving = [item for item in inside if key_frames(item.source)]
        leaves = [item for item in moving if sum(above in moving for above in item.lineage()) == 1]
        if leaves:
            discard(door.properties, "door")
        for leaf in leaves:
            own = leaf.properties.get("probekiln")
            leaf.properties["probekiln"] = {**(own if isinstance(own, dict) else {}), "door": _open_pose(scene, leaf)}


def _open_pose(scene: Any, leaf: Item) -> Json:
    now, shut = scene.frame_current, leaf.source.matrix_world.copy()
    poses = []
    for frame in sorted(key_frames(leaf.source)):
        scene.frame_set(int(frame // 1), subframe=frame % 1)
        poses.append(shut.inverted_safe() @ leaf.source.matrix_world)
    scene.frame_set(now)
    swing = max(poses, key=lambda pose: float(sum(row.length_squared for row in pose - Matrix.Identity(4))))
    before, after = y_up(leaf.matrix), y_up(leaf.matrix @ swing)
    turn = (after @ before.inverted_safe()).to_3x3().normalized()
    return {"turn": quaternion(turn), "move": numbers(after.translation - before.translation)}
