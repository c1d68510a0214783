"""An export, step by step."""
from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import addon_utils
import bpy

from . import glb
from .doors import pose_animated_doors
from .files import list_inputs
from .hierarchy import add_nodes
from .lamps import export_lamps
from .meshes import export_meshes
from .motion import leave_out_moving
from .output import ExportError, Json, Output
from .probes import export_probes
from .properties import custom_properties, flag
from .snapshot import take_snapshot
from .visibility import apply_ray_visibility
from .world import export_world


def export(folder: Path, name: str, scene_name: str | None) -> Json:
    scene = _open_scene(scene_name)
    output = Output(folder, name)
    choices = _choices(scene)
    inputs = list_inputs(output)
    world = getattr(bpy.context.view_layer, "world_override", None) or scene.world
    items = take_snapshot(scene, output)
    if bpy.app.autoexec_fail:
        output.warn("scripts-disabled", f"scripts in the file are not run: {bpy.app.autoexec_fail_message}")
    pose_animated_doors(scene, items)
    leave_out_moving(items, output)
    apply_ray_visibility(items, output)

    lamps = export_lamps(items, output)
    sky, suns = export_world(world, output)
    grids, reflections = export_probes(items, output)
    meshes = export_meshes(items, output)
    add_nodes(meshes.gltf, scene.name, items, meshes.index, lamps)

    lights = [lamp.entry for lamp in lamps.values()]
    lists: Json = {"lights": lights + suns, "materials": meshes.entries}
    for key, placed in (("grids", grids), ("reflections", reflections)):
        lists[key] = [*placed, "markers", "auto"] if placed else []
    bake_file = {"scene": output.add(".glb", glb.join(meshes.gltf, meshes.chunks)), **choices, "punctual_scale": 1,
                 "sky": sky, **{key: entries for key, entries in lists.items() if entries}}
    output.add(".json", _readable(bake_file).encode())
    output.write()
    return {"files": sorted(output.files), "inputs": inputs, "warnings": output.warnings}


def _open_scene(name: str | None) -> Any:
    if bpy.app.version < (3, 4):
        raise ExportError(f"Blender {bpy.app.version_string} is too old: the export needs 3.4 or later")
    if not bpy.data.filepath:
        raise ExportError("Blender has opened no .blend file")
    for needed in ("cycles", "io_scene_gltf2"):
        if not addon_utils.check(needed)[1] and not addon_utils.enable(needed, default_set=True):
            raise ExportError(f"this Blender lacks its add-on {needed}")
    if name is not None:
        if name not in bpy.data.scenes:
            raise ExportError(f'there is no scene "{name}"; the file has ' + ", ".join(bpy.data.scenes.keys()))
        bpy.context.window.scene = bpy.data.scenes[name]
    return bpy.context.scene


def _choices(scene: Any) -> Json:
    """Those made in the add-on's panel."""
    stored = custom_properties(scene).get("probekiln")
    stored = stored if isinstance(stored, dict) else {}
    quality = stored.get("quality", "normal")
    if quality not in ("draft", "normal", "high"):
        raise ExportError(f'the scene "{scene.name}" asks for the quality {json.dumps(quality)}, '
                          "which is not draft, normal or high")
    return {"quality": quality, **({"lightmaps": {"unwrap": True}} if flag(stored.get("lightmaps")) else {})}


def _readable(bake_file: Json) -> str:
    """A line for each key, and for each entry of a list."""
    def text(value: object) -> str:
        if isinstance(value, list):
            return "[\n" + ",\n".join("    " + json.dumps(entry, ensure_ascii=False) for entry in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {text(value)}' for key, value in bake_file.items()) + "\n}\n"
