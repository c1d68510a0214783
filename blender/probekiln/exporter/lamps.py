"""Lamps, in the baker's units: as glTF lamps where glTF has the type, and entries of the bake file for the rest."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Matrix, Vector

from . import ies
from .axes import Y_UP, axis_lengths, degrees, number, numbers, rigid
from .lamp_tree import Shading, read_lamp_trees
from .names import Names, file_name
from .output import Json, Output
from .properties import custom_properties, discard, flag, settings
from .snapshot import Item


@dataclass
class Lamp:
    matrix: Matrix  # In glTF's axes. It shines along its -Z.
    entry: Json  # For the bake file.
    punctual: Json | None = None  # For KHR_lights_punctual.


def export_lamps(items: list[Item], output: Output) -> dict[Item, Lamp]:
    shining = [item for item in items if item.lamp and not (item.lamp.type == "AREA" and item.lamp.cycles.is_portal)]
    shadings = read_lamp_trees({item.lamp: item.name for item in shining}, output)
    names = Names()
    lamps = {item: _lamp(item, names.take(item.name), shadings[item.lamp], output) for item in shining}
    # A panel follows an empty node, whose name must be neither a marker's nor another node's.
    taken = {item.name for item in items if not item.lamp}
    for lamp in filter(None, lamps.values()):
        if not lamp.punctual:
            node = lamp.entry["name"]
            while node in taken or node.lower().startswith(("probe_", "grid_", "reach_")):
                node = names.take("_" + node)
            lamp.entry["node"] = node
    return {item: lamp for item, lamp in lamps.items() if lamp}


def _lamp(item: Item, name: str, shading: Shading, output: Output) -> Lamp | None:
    data = item.lamp
    power = _watts(item) * shading.tint
    if min(power) < 0:
        output.warn("left-out", f'"{item.name}" takes light away, so it is left out', item.name)
        return None
    color = numbers(power / max(power)) if max(power) > 0 else [1, 1, 1]
    lamp = Lamp(Y_UP @ rigid(item.matrix), {"name": name, "mode": "baked" if data.type == "AREA" else "indirect"})
    if "diffuse" in item.hidden_from:
        lamp.entry["mode"] = "off"
    if item.group:
        lamp.entry["group"] = item.group
    if not (data.use_shadow if bpy.app.version >= (4, 2) else data.cycles.cast_shadow):
        lamp.entry["shadows"] = False
    if shading.falloff != 2 and data.type != "SUN":
        lamp.entry["falloff"] = shading.falloff
    if shading.profile and (data.type in ("SUN", "AREA") or shading.profile.photometric_type != 1):
        output.warn("lamp-approximated", f'"{item.name}": only an IES profile of type C, on a point or a spot, '
                    "is sure to match", item.name)
    linking = getattr(item.source, "light_linking", None)
    if linking and (linking.receiver_collection or linking.blocker_collection):
        output.warn("lamp-approximated", f'"{item.name}": light linking is ignored', item.name)

    chosen = _overrides(item, output)
    if data.type == "AREA":
        size = [2 * chosen.pop("radius")] * 2 if "radius" in chosen else _panel_size(item)
        if min(size) <= 0:
            return None
        lamp.entry.update(_panel(data, size, max(power)), color=color, rotation=[0, 0, 0, 1])
    elif data.type == "SUN":
        lamp.punctual = {"name": name, "type": "directional", "color": color, "intensity": number(max(power))}
        lamp.entry["angle"] = min(degrees(data.angle), 179)
    else:
        lamp.punctual = {"name": name, "type": "point", "color": color, "intensity": number(max(power) / 4 / math.pi)}
        lamp.entry["radius"] = number(data.shadow_soft_size)
        if data.type == "SPOT":
            lamp.punctual.update(type="spot", spot=_cone(item, output))
            lamp.entry["cone"] = "smoothstep"
        _add_profile(lamp, item, shading.profile, output)
    lamp.entry.update(chosen)
    return lamp


def _watts(item: Item) -> Vector:
    data = item.lamp
    watts = Vector(data.color) * data.energy
    if hasattr(data, "exposure"):  # Since Blender 4.5.
        watts *= 2**data.exposure * (1 if data.normalize else data.area(matrix_world=item.matrix))
        if data.use_temperature:
            watts *= Vector(data.temperature_color)
    return watts


def _panel_size(item: Item) -> list[float]:
    data, (x, y, _) = item.lamp, axis_lengths(item.matrix)
    return [data.size * x, (data.size_y if data.shape in ("RECTANGLE", "ELLIPSE") else data.size) * y]


def _panel(data: Any, size: list[float], watts: float) -> Json:
    is_round = data.shape in ("DISK", "ELLIPSE")
    area = size[0] * size[1] * (math.pi / 4 if is_round else 1)
    radiance = watts / area / (math.pi if bpy.app.version >= (4, 0) else 4)
    panel = {"type": "disc" if is_round else "rectangle", "size": numbers(size), "intensity": number(radiance)}
    return {**panel, "spread": max(degrees(data.spread), 1)} if degrees(data.spread) < 180 else panel


def _cone(item: Item, output: Output) -> Json:
    outer = min(item.lamp.spot_size / 2, math.pi / 2)
    inner = math.acos(min(math.cos(outer) + item.lamp.spot_blend * (1 - math.cos(outer)), 1))
    x, y, z = axis_lengths(item.matrix)
    if bpy.app.version >= (3, 5) and min(x, y, z) > 0:  # Before that, Cycles ignored a spot's scale.
        inner, outer = (math.atan2(math.sin(angle) * math.sqrt(x * y), math.cos(angle) * z) for angle in (inner, outer))
        if not math.isclose(x, y, rel_tol=0.02):
            output.warn("lamp-approximated", f'"{item.name}": its oval cone is made round', item.name)
    # glTF wants the inner angle below the outer, and that no more than a right angle after rounding.
    outer = min(outer, 1.570796)
    return {"innerConeAngle": number(min(inner, 0.9999 * outer)), "outerConeAngle": number(outer)}


def _add_profile(lamp: Lamp, item: Item, profile: ies.Profile | None, output: Output) -> None:
    assert lamp.punctual
    if profile:
        # Cycles starts the horizontal angle at the lamp's -Y and goes clockwise, seen from above. The baker starts
        # at +X and goes the other way, as the standard does. A mirrored object undoes one of these and not the other.
        lamp.matrix = lamp.matrix @ Matrix.Rotation(math.pi / 2 * (1 if item.matrix.is_negative else -1), 4, "Z")
        profile = profile if item.matrix.is_negative else profile.mirrored()
    if item.lamp.type == "SPOT" and bpy.app.version < (3, 5):  # There a spot also fades by the cosine to its axis.
        whole = profile or ies.UNIFORM
        if whole.photometric_type == 1 and (faded := whole.times_cosine()).peak() > 0:
            lamp.punctual["intensity"] = number(lamp.punctual["intensity"] * faded.peak() / whole.peak())
            profile = faded
    if profile:
        lamp.entry.update(ies=output.add_numbered(".ies", profile.encode()), ies_units="peak")


def _is_group_name(value: object) -> bool:
    return isinstance(value, str) and value[:1] not in ("", ".") and file_name("a" + value) == "a" + value


def _overrides(item: Item, output: Output) -> Json:
    """Moves custom properties to the bake file. The object's win over its data's."""
    given = {**settings(custom_properties(item.lamp)), **settings(item.properties)}
    for key in ("mode", "group", "shadowmask", "radius", "angle"):
        discard(item.properties, key)
    shape = item.lamp.shape if item.lamp.type == "AREA" else item.lamp.type
    size = ["angle"] if shape == "SUN" else [] if shape in ("SQUARE", "RECTANGLE") else ["radius"]
    chosen = {}
    for key, value in ((key, given[key]) for key in ("mode", "group", "shadowmask", *size) if key in given):
        if key == "mode":
            valid, wanted = str(value).lower() in ("indirect", "baked", "off"), "indirect, baked or off"
        elif key == "group":
            valid, wanted = _is_group_name(value), 'a short name with none of / \\ : * ? " < > |'
        elif key == "shadowmask":
            value = flag(value)
            valid, wanted = value is not None, "true or false"
        elif key == "angle":
            valid, wanted = type(value) in (int, float) and 0 <= value < 180, "a number from 0 to under 180"
        else:
            valid, wanted = type(value) in (int, float) and value >= 0, "a number, of at least 0"
        if valid:
            chosen[key] = value
        else:
            output.warn("lamp-property", f'"{item.name}": {key} is ignored, since it is not {wanted}', item.name)
    return chosen
