"""Run inside Blender: Cycles' own bake into the same atlas as ours, twice.

Reads {"scene", "sky", "side", "samples"} from the JSON file named last on the command line. Writes the two
pictures of irradiance, and the seconds for one sample of every texel, to a .npz file beside it.
"""
import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))
from cycles_scene import set_up  # noqa: E402


def make_lambertian(tree: Any) -> None:
    """The principled shader's diffuse lobe is brighter than Lambert's when it is rough, and its back glows."""
    given = tree.nodes["Principled BSDF"].inputs
    matte, glow, face, front, both, clear, cut = (tree.nodes.new("ShaderNode" + kind) for kind in (
        "BsdfDiffuse", "Emission", "NewGeometry", "MixShader", "AddShader", "BsdfTransparent", "MixShader"))
    for name, target in (("Base Color", matte.inputs["Color"]), ("Emission", glow.inputs["Color"]),
                         ("Emission Strength", glow.inputs["Strength"]), ("Alpha", cut.inputs[0])):
        target.default_value = given[name].default_value
        for link in given[name].links:
            tree.links.new(link.from_socket, target)
    tree.links.new(face.outputs["Backfacing"], front.inputs[0])
    for source, target in ((glow, front.inputs[1]), (front, both.inputs[0]), (matte, both.inputs[1]),
                           (clear, cut.inputs[1]), (both, cut.inputs[2]),
                           (cut if given["Alpha"].links else both, tree.nodes["Material Output"].inputs["Surface"])):
        tree.links.new(source.outputs[0], target)


def main() -> None:
    path = Path(sys.argv[-1])
    job = json.loads(path.read_text())
    set_up(job)
    side = job["side"]
    image = bpy.data.images.new("page", side, side, alpha=True, float_buffer=True)
    for material in bpy.data.materials:
        material.use_nodes = True
        nodes = material.node_tree.nodes
        page = nodes.new("ShaderNodeTexImage")
        page.image = image
        make_lambertian(material.node_tree)
        nodes.active = page

    bpy.ops.object.select_all(action="DESELECT")
    for mesh in bpy.data.objects:
        if mesh.type == "MESH":
            bpy.context.view_layer.objects.active = mesh
            mesh.data.uv_layers.active_index = 1
            mesh.select_set(True)
    bpy.ops.object.join()

    def bake(samples: int, seed: int) -> tuple[Any, float]:
        bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
        start = time.perf_counter()
        bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0, use_clear=True)
        return np.reshape(image.pixels[:], (side, side, 4))[..., :3] * np.pi, time.perf_counter() - start

    overhead = bake(1, 0)[1]
    (first, seconds), (second, _) = (bake(job["samples"], seed) for seed in (1, 2))
    np.savez(path.with_suffix(".npz"), pages=np.array([first, second]),
             seconds=(seconds - overhead) / (job["samples"] - 1))


main()
