"""From a level with no lightmap UVs to a lit glTF."""
import base64
import json
import os
import shutil
import struct
import sys
import unittest

import numpy as np
import OpenImageIO as oiio

from harness import HERE, Case
from test_defaults import X, Y, Z, box, matte
from test_scenery import level_with

sys.path.append(str(HERE.parent / "bench"))
from lit_file import LitFile, irradiance_at  # noqa: E402

QUICK = ["--quality", "draft", "--lightmap-size", 128, "--probe-budget", 32, "--reflection-budget", 1,
         "--resolution", 8]
HAS_NPM = (HERE / "node_modules/gltf-validator").exists()


def yard():
    """Black ground under a white sky, with two nodes of one crate on it."""
    level = level_with(ground=[(0 * X, 4 * Z, 4 * X, matte(0))], crate=box(0.5 * Y, np.full(3, 0.5), matte(0)))
    for material in level["materials"]:
        material.update(doubleSided=True, extras={"tag": 7})
    level["nodes"][1].update(translation=[-2, 0, 0], extras={"health": 3})
    level["nodes"].append({"name": "other crate", "mesh": 1, "translation": [2, 0, 0], "scale": [0.9] * 3})
    level["scenes"][0]["nodes"].append(2)
    return level


def open_share(point, normal):
    """Of the sky, for a wall that faces +Z above the yard's ground, by Lambert's formula for a polygon."""
    ways = np.array([[-4, 0, point[2]], [4, 0, point[2]], [4, 0, 4], [-4, 0, 4]]) - np.array(point)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    across = np.cross(ways, np.roll(ways, 1, 0))
    angles = np.arccos((ways * np.roll(ways, 1, 0)).sum(1))
    return 1 - abs(angles @ (across @ normal / np.linalg.norm(across, axis=1))) / (2 * np.pi)


WALL = [-2, 0.8, 0.5]


def add_accessor(level, values, kind):
    values = np.asarray(values, "<f4")
    level["buffers"].append({"byteLength": values.nbytes, "uri": "data:application/octet-stream;base64,"
                             + base64.b64encode(values.tobytes()).decode()})
    level["bufferViews"].append({"buffer": len(level["buffers"]) - 1, "byteLength": values.nbytes})
    level["accessors"].append({"bufferView": len(level["bufferViews"]) - 1, "componentType": 5126, "type": kind,
                               "count": len(values), "min": np.ravel(values.min(0)).tolist(),
                               "max": np.ravel(values.max(0)).tolist()})
    return len(level["accessors"]) - 1


class LitGltf(Case):
    def setUp(self):
        super().setUp()
        self.write("yard.gltf", yard())

    def light(self, source="yard.gltf", copy="lit.glb", *flags):
        report = json.loads(self.call("bake", source, "--gltf", copy, "--json", *QUICK, *flags).stdout)["levels"][0]
        self.assertEqual([warning for warning in report["warnings"] if "lightmap" in warning["code"]], [])
        if HAS_NPM:
            self.assertEqual(json.loads(self.call(HERE / "validate_gltf.mjs", copy, program="node").stdout), [])
        return report

    def assert_yard_is_lit(self, name="lit.glb"):
        primitives = list(LitFile(self.folder / name).primitives())
        for point, share in ([-2, 1, 0], 1), ([2, 0.9, 0.1], 1), (WALL, open_share(WALL, Z)), ([0, 0, 3.5], 1):
            self.assert_near(irradiance_at(primitives, np.array(point)), [share * np.pi] * 3, 0.07)

    def test_a_plain_level_comes_out_lit_and_its_instances_share_an_unwrap(self):
        report = self.light()
        self.assertEqual((report["lightmaps"]["unwrapped"], report["lightmaps"]["pages"]), (3, 1))
        self.assertTrue(96 <= report["lightmaps"]["page_size"] <= 128)
        self.assert_yard_is_lit()
        level = LitFile(self.folder / "lit.glb").json
        one, other = (level["meshes"][node["mesh"]]["primitives"][0] for node in level["nodes"][1:])
        self.assertEqual(one["attributes"], other["attributes"])
        before = (self.folder / "lit.glb").read_bytes()
        self.light("yard.gltf", "lit.glb", "--force", "--threads", 1)
        self.assertTrue(before == (self.folder / "lit.glb").read_bytes())

    def test_nothing_else_is_lost(self):
        level = yard()
        crate = level["meshes"][1]["primitives"][0]
        count = level["accessors"][crate["attributes"]["POSITION"]]["count"]
        crate["attributes"]["_NUMBER"] = add_accessor(level, np.arange(count), "SCALAR")
        for primitive in level["meshes"][1]["primitives"]:
            primitive["targets"] = [{"POSITION": add_accessor(level, np.arange(count)[:, None] * Y, "VEC3")}]
        level["nodes"].append({"name": "marker"})
        level["scenes"][0]["nodes"].append(3)
        level["animations"] = [{"samplers": [{"input": add_accessor(level, [0, 1], "SCALAR"),
                                              "output": add_accessor(level, [X, Z], "VEC3")}],
                                "channels": [{"sampler": 0, "target": {"node": 3, "path": "translation"}}]}]
        self.write("yard.gltf", level)
        self.light()
        lit = LitFile(self.folder / "lit.glb")
        for key in "animations", "scenes":
            self.assertEqual(lit.json[key], level[key])
        self.assertEqual([{**node, "mesh": 0} for node in lit.json["nodes"]],
                         [{**node, "mesh": 0} for node in level["nodes"]])
        self.assertTrue(all(material["extras"] == {"tag": 7} for material in lit.json["materials"]))
        crate = lit.json["meshes"][lit.json["nodes"][1]["mesh"]]["primitives"][0]
        numbers = lit.accessor(crate["attributes"]["_NUMBER"])
        self.assertEqual(set(numbers.ravel()), set(range(count)))
        self.assertTrue((lit.accessor(crate["targets"][0]["POSITION"]) == numbers * Y).all())

    def test_compressed_and_instanced_levels_and_both_containers(self):
        self.call("-i", "yard.gltf", "-o", "packed.glb", "-cc", "-mi", program="gltfpack")
        self.light("packed.glb")
        self.assert_yard_is_lit()
        self.light("packed.glb", "a b/lit.gltf")
        self.assert_fails(["bake", "packed.glb", "--gltf", "packed.glb", "-q"], "inputs")
        self.assert_fails(["bake", "packed.glb", "--gltf", "lit.obj", "-q"], ".glb")
        self.assert_fails(["bake", "packed.glb", "yard.gltf", "--gltf", "lit.glb"], "one level", code=2)

    def test_an_edit_to_one_mesh_leaves_the_uvs_of_the_others(self):
        def crate_uvs():
            self.write("yard.json", {"scene": "yard.gltf", "error": 0.3, "grids": [], "reflections": [],
                                     "lightmaps": {"density": 8}})
            self.call("bake", "yard.json", "--gltf", "lit.glb")
            lit = LitFile(self.folder / "lit.glb")
            crate = lit.json["meshes"][lit.json["nodes"][1]["mesh"]]
            return [lit.accessor(primitive["attributes"]["TEXCOORD_1"]).tolist() for primitive in crate["primitives"]]

        before, level = crate_uvs(), yard()
        level["nodes"][0]["scale"] = [1.2, 1, 1]
        self.write("yard.gltf", level)
        self.assertEqual(crate_uvs(), before)

    def test_the_plain_form_needs_no_extension_and_holds_the_lamps(self):
        level = level_with(ground=[(0 * X, 4 * Z, 4 * X, matte(0.5))])
        self.write("yard.gltf", level)
        self.write("yard.json", {"scene": "yard.gltf", "sky": {"color": [0, 0, 0]},
                                 "lights": [{"name": "bulb", "type": "point", "position": [0, 1, 0], "intensity": 5}]})
        self.light("yard.json", "lit.glb", "--plain")
        lit = LitFile(self.folder / "lit.glb")
        self.assertEqual(lit.json.get("extensionsUsed"), level.get("extensionsUsed"))
        self.assertNotIn("extensions", lit.json["materials"][0])
        page = lit.page(lit.json["materials"][0]["emissiveTexture"]["index"])
        x, y, side, _ = json.loads(self.files("yard.probes")["manifest.json"])["lightmaps"]["nodes"][0]["rectangle"]
        shown = page[y + side // 2, [x + side // 2, x + side * 5 // 8], 1]
        # One unit aside of the lamp, the light is 2^-1.5 of that under it.
        self.assertAlmostEqual((shown / (1 - shown))[1] / (shown / (1 - shown))[0], 0.354, delta=0.06)

    def test_preview_diff_and_export_use_the_lightmaps(self):
        level = level_with(ground=[(0 * X, 4 * Z, 4 * X, matte(0.5))])
        level["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]
        level["nodes"].append({"name": "eye", "camera": 0, "translation": [0, 3, 0],
                               "rotation": [-0.7071, 0, 0, 0.7071]})
        level["scenes"][0]["nodes"].append(1)
        self.write("yard.gltf", level)
        self.write("yard.json", {"scene": "yard.gltf", "grids": [], "reflections": []})
        self.light("yard.json", "lit.glb", "--texels", "bc6h")
        self.assertEqual(struct.unpack_from("<I", self.files("yard.probes")["lightmap.0.ktx2"], 12), (143,))
        self.assertIn("eye: exposure 2", self.call("preview", "yard.json", "--exposure", 2, "--width", 16).stdout)
        # Half of a radiance of 1, twice over, is rolled off to a half.
        self.assert_near(oiio.ImageBuf(str(self.folder / "yard.preview.png")).get_pixels()[4, 8], [0.735] * 3, 0.02)
        self.call("bake", "yard.json", "--lightmap-size", 64, "--sky", 2, "-o", "brighter")
        changes = json.loads(self.call("diff", "yard.probes", "brighter", "--json").stdout)["changes"]
        place, = next(change["places"] for change in changes if change["kind"] == "lightmaps")
        self.assertEqual((place["node"], round(place["brightness"], 1)), ("ground", 0.5))
        self.call("export", "yard.probes", "--for", "godot")
        self.assert_near(oiio.ImageBuf(str(self.folder / "yard.godot/lightmap.0.hdr")).get_pixels()[40, 40],
                         [np.pi] * 3, 0.03)

    def test_an_outline_hull_does_not_shut_its_mesh_in_the_dark(self):
        level = level_with(crate=box(0 * Y, np.full(3, -0.5), matte(0.5)))
        corners = np.array([center + (a * u + b * v) / 2 + i * u / 2 + j * v / 2
                            for center, u, v, _ in box(0 * Y, np.full(3, 0.51), {}) for i in (-1, 1) for j in (-1, 1)
                            for a, b in [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]]).reshape(-1, 3, 3)
        is_outward = (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) * corners[:, 0]).sum(1) > 0
        corners[is_outward] = corners[is_outward, ::-1]
        level["materials"].append({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})
        level["meshes"].append({"primitives": [{"material": len(level["materials"]) - 1, "attributes": {
            "POSITION": add_accessor(level, corners.reshape(-1, 3), "VEC3")}}]})
        level["nodes"].append({"name": "outline", "mesh": 1})
        level["scenes"][0]["nodes"].append(1)
        self.write("yard.gltf", level)
        self.assertEqual(self.light()["outline_nodes"], ["outline"])
        self.assert_near(irradiance_at(list(LitFile(self.folder / "lit.glb").primitives()), 0.5 * Y), [np.pi] * 3, 0.03)

    def test_copies_keep_their_own_attributes_and_may_have_no_size(self):
        level, name = yard(), "EXT_mesh_gpu_instancing"
        colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        given = {"SCALE": [[1, 1, 1], [0, 0, 0], [-1, 0, 1]], "TRANSLATION": [[0, 0, 0], [0, 0, 2], [0, 1, -2]],
                 "_COLOR_0": colors}
        attributes = {key: add_accessor(level, values, "VEC3") for key, values in given.items()}
        level["nodes"][1]["extensions"] = {name: {"attributes": attributes}}
        level["extensionsUsed"].append(name)
        self.write("yard.gltf", level)
        self.light()
        lit = LitFile(self.folder / "lit.glb")
        copies = [lit.json["nodes"][child] for child in lit.json["nodes"][1]["children"]]
        self.assertEqual([copy["translation"] for copy in copies], given["TRANSLATION"])
        self.assertEqual([lit.accessor(copy["extensions"][name]["attributes"]["_COLOR_0"])[0].tolist()
                          for copy in copies], colors)

    def test_diff_sees_a_change_between_bakes_that_share_no_uvs(self):
        self.light()
        self.light("lit.glb", "again.glb", "--sky", 2)
        said = self.call("diff", "yard.probes", "lit.probes", "--json").stdout
        self.assertRegex(said, r'"name": ?"lightmaps",[^}]*"change": ?0\.[4-6]')

    @unittest.skipUnless(os.path.exists("/usr/bin/chromium") and HAS_NPM, "run scripts/packages test browser")
    def test_three_reads_it_as_the_docs_say(self):
        self.light()
        shutil.copy(HERE / "lit.html", self.folder)
        script = f"return (await drawn).irradiance({WALL}, [0, 0, 1])"
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / "lit.html", script, program="node").stdout)
        self.assert_near(said["found"], [np.pi * open_share(WALL, Z)] * 3, 0.07)

    @unittest.skipUnless(os.path.exists("/usr/bin/chromium") and HAS_NPM, "run scripts/packages test browser")
    def test_three_has_the_dim_end_of_a_floor_that_is_too_dark_for_a_byte(self):
        lamp = {"name": "lamp", "type": "point", "position": [-3, 0.2, 0], "intensity": 1, "mode": "baked"}
        self.write("floor.gltf", level_with(ground=[(0 * X, 4 * Z, 4 * X, matte(0))]))
        self.write("floor.json", {"scene": "floor.gltf", "sky": {"color": [0, 0, 0]}, "lights": [lamp]})
        self.light("floor.json")
        shutil.copy(HERE / "lit.html", self.folder)
        script = "return (await drawn).irradiance([3, 0, 0], [0, 1, 0])"
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / "lit.html", script, program="node").stdout)
        self.assert_near(said["found"], [0.2 / np.hypot(6, 0.2) ** 3] * 3, 0.05)
        self.light("lit.glb", "again.glb")
