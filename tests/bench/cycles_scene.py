"""Run inside Blender: loads a level, with its lamps and sky in our units, for unbiased Cycles."""
import json
import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np


def configure(target: object, **values: object) -> None:
    for name, value in values.items():
        setattr(target, name, value)


def set_up(job: dict[str, Any]) -> None:
    setattr(np, "bool", bool)  # Blender 3.4's importer uses a name that NumPy has dropped.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=job["scene"])
    # Cycles counts a lamp in watts, 4 pi to the candela, and the importer's own factor varies by version.
    text = Path(job["scene"]).read_bytes()
    if text.startswith(b"glTF"):
        text = text[20:][: int.from_bytes(text[12:16], "little")]
    sources = json.loads(text).get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", [])
    for light in bpy.data.lights:
        kind = {"SUN": "directional", "POINT": "point", "SPOT": "spot"}[light.type]
        alike = [source for source in sources if source["type"] == kind]
        source = next((source for source in alike if source.get("name") == light.name), alike[0])
        light.energy = source.get("intensity", 1) * (1 if light.type == "SUN" else 4 * math.pi)
        setattr(light, "angle" if light.type == "SUN" else "shadow_soft_size", 0)

    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    color = tree.nodes["Background"].inputs["Color"]
    color.default_value = (*job["sky"].get("color", (1, 1, 1)), 1)
    if "image" in job["sky"]:
        panorama = tree.nodes.new("ShaderNodeTexEnvironment")
        panorama.image = bpy.data.images.load(job["sky"]["image"])
        tree.links.new(panorama.outputs[0], color)

    scene.render.engine = "CYCLES"
    configure(scene.cycles, use_denoising=False, use_adaptive_sampling=False, sample_clamp_indirect=0)
    configure(scene.cycles, light_sampling_threshold=0, max_bounces=128, diffuse_bounces=128)
