"""Holds a lightmap against Cycles' bake of the same texels. docs/performance.md explains the figures."""
import argparse
import base64
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import OpenImageIO as oiio

from lit_file import LitFile
from run import HERE, bake, read_bake_file, run

BLOCK = 6
Array = npt.NDArray[Any]


def block_means(values: Array, used: Array) -> Array:
    def sums(image: Array) -> Array:
        count = len(image) // BLOCK
        result: Array = image[: count * BLOCK, : count * BLOCK].reshape(count, BLOCK, count, BLOCK).sum((1, 3))
        return result

    means: Array = (sums(values * used) / np.maximum(sums(used), 1))[sums(used) >= BLOCK**2 / 2]
    return means


def noise(pair: Array) -> float:
    """Of one of two: the mean size, which the few texels in cracks do not rule as they would an RMS."""
    return float(np.abs(pair[0] - pair[1]).mean() / np.sqrt(2))


def write_for_cycles(lit: LitFile, path: Path) -> None:
    """Each vertex's place in the page becomes its second UV. What has no lightmap gets one point."""
    level, data = lit.json, bytearray(lit.data)
    for primitive in (primitive for mesh in level["meshes"] for primitive in mesh["primitives"]):
        attributes = primitive["attributes"]
        uvs = np.zeros((level["accessors"][attributes["POSITION"]]["count"], 2))
        if lightmap := level["materials"][primitive["material"]].get("extensions", {}).get("MOZ_lightmap"):
            move = lightmap["extensions"]["KHR_texture_transform"]
            uvs = lit.accessor(attributes[f"TEXCOORD_{lightmap['texCoord']}"]) * move["scale"] + move["offset"]
        level["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": 8 * len(uvs)})
        level["accessors"].append({"bufferView": len(level["bufferViews"]) - 1, "componentType": 5126, "type": "VEC2",
                                   "count": len(uvs)})
        # Blender's V runs upward, and so do its rows.
        data += (uvs * [1, -1] + [0, 1]).astype("<f4").tobytes()
        added = len(level["accessors"]) - 1
        kept = {name: attributes[name] for name in ("POSITION", "NORMAL", "TEXCOORD_0") if name in attributes}
        primitive["attributes"] = {"TEXCOORD_0": added} | kept | {"TEXCOORD_1": added}
    for material in level["materials"]:
        material.get("extensions", {}).pop("KHR_materials_specular", None)  # Blender would make a picture for each.
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    path.write_text(json.dumps(level | {"buffers": [{"byteLength": len(data), "uri": uri}]}))


def compare(ours: Array, seconds: float, theirs: Array, cycles_seconds: float) -> None:
    """Each has two pages, and the time for one."""
    # Cycles leaves texels black outside the charts and under walls and furniture, and darkens those that reach there.
    lit = theirs.mean(0) > np.median(theirs[theirs > 0]) / 50
    used = np.all([np.roll(lit, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)
    # All is relative to our mean, since a noisy divisor would add a bias of its own.
    used &= ours.min(0) > 0
    ours, theirs = (pair / np.where(used, ours.mean(0), 1) for pair in (ours, theirs))
    differences = block_means(ours[0] - theirs.mean(0), used)
    chance = block_means((theirs[0] - theirs[1]) / 2, used)
    own = noise(ours[:, used])
    error = np.hypot(own, np.sqrt(max(np.abs(differences).mean() ** 2 - np.abs(chance).mean() ** 2, 0)))
    ratios = [cycles_seconds * (noise(theirs[:, used]) / level) ** 2 / seconds for level in (own, error)]
    print("| Texels | Time | Noise | Mean difference | By chance | Bias | Error | Ratio at our noise | At our error |")
    print("|---" * 9 + "|")
    print(f"| {used.sum():,} | {seconds:.0f} s | {own:.1%} | {np.abs(differences).mean():.1%} | "
          f"{np.abs(chance).mean():.1%} | {differences.mean():+.1%} | {error:.1%} | "
          f"{ratios[0]:.0f} | {ratios[1]:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bake_file", type=Path, help="of a matte level")
    parser.add_argument("--samples", type=int, default=96, help="for each of Cycles' two bakes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work, config = Path(folder), read_bake_file(arguments.bake_file)
        config |= {"grids": [], "reflections": [], "lights": [{"name": "*", "mode": "baked"}]}
        pages = []
        for seed in (1, 2):
            seconds = bake(config, work, "--seed", seed, "--gltf", work / "lit.glb").seconds
            page = oiio.ImageInput.open(str(work / "out" / "lightmap.0.exr"))
            pages.append(page.read_image("float").mean(-1) * page.spec().getattribute("probekiln.scale"))
        job = work / "cycles.json"
        write_for_cycles(LitFile(work / "lit.glb"), work / "level.gltf")
        job.write_text(json.dumps(config | {"scene": str(work / "level.gltf"), "side": len(pages[0]),
                                            "samples": arguments.samples}))
        run(*"blender -b --factory-startup --python-exit-code 1 --python".split(),
            HERE / "cycles_lightmap.py", "--", job)
        saved = np.load(job.with_suffix(".npz"))
        compare(np.array(pages), seconds, saved["pages"].mean(-1), float(saved["seconds"]) * arguments.samples)


if __name__ == "__main__":
    main()
