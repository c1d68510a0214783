"""Lightmaps and occlusion, from the bake file to the files."""
import base64
import json
import shutil
import unittest

import numpy as np
import OpenImageIO as oiio

from harness import HERE, Case, room_gltf
from unwrap import write_unwrapped


class Lightmaps(Case):
    def setUp(self):
        """Three glowing boxes in a row."""
        super().setUp()
        level = room_gltf(False)
        for material in level["materials"]:
            material.update(emissiveFactor=[1, 1, 1])
            material["pbrMetallicRoughness"]["baseColorFactor"] = [0.5, 0.5, 0.5, 1]
        level["nodes"] = [{"name": name, "mesh": 0, "translation": [2 * i, 0, 0]} for i, name in enumerate("abc")]
        level["scenes"][0]["nodes"] = [0, 1, 2]
        self.write("plain.gltf", level)
        write_unwrapped(self.folder / "plain.gltf", self.folder / "room.gltf", 0.6)

    def bake_with(self, *flags, **lightmaps):
        self.write("room.json", {"scene": "room.gltf", "error": 0.1, "resolution": 8, "grids": [], "reflections": [],
                                 "lightmaps": {"density": 5, **lightmaps}})
        return self.bake(*flags)

    def manifest(self, folder="room.probes"):
        return json.loads(self.files(folder)["manifest.json"])["lightmaps"]

    def test_nodes_are_chosen_by_rules_and_switching_one_traces_nothing(self):
        self.bake_with(nodes=["*", {"match": "b", "lighting": "vertices"}, {"match": "c", "density": 10}],
                       page_size=128)
        a, b, c = self.manifest()["nodes"]
        self.assertEqual([node["lighting"] for node in (a, b, c)], ["lightmap", "vertices", "lightmap"])
        self.assert_near(c["rectangle"][2:], 2 * np.array(a["rectangle"][2:]), 0.06)
        for rule in ({"use_probes": True}, {"use_probes": False}, {"lighting": "none"}):
            report = self.bake_with(nodes=["a", {"match": "c", "density": 10, **rule}])
            self.assertEqual(report["traced_parts"], 0)
            self.assertEqual(self.manifest()["nodes"][-1]["use_probes"], rule.get("use_probes", False))
        self.bake("-o", "clean")
        self.assertTrue(self.files("clean") == self.files("room.probes"))
        self.assertIn("type: lightmap", self.call("inspect", "room.probes/lightmap.0.ktx2").stdout)
        self.bake_with(nodes=["*", {"match": "b", "lighting": "none"}, {"match": "*", "density": 4}])
        self.assertEqual([node["name"] for node in self.manifest()["nodes"]], ["a", "c"])
        self.write("bad.json", {"scene": "room.gltf", "lightmaps": {"nodes": "d"}})
        self.assert_fails(["bake", "bad.json", "-q"], 'matches "d"')

    def test_shards_and_threads_give_the_same_bytes(self):
        self.bake_with("-o", "single", "--threads", 1, page_size=64, occlusion=0.5)
        self.assertGreater(len(self.manifest("single")["pages"]), 1)
        for i in range(2):
            self.bake("--shard", f"{i}/2")
        self.call("merge", "room.probes")
        self.assertTrue(self.files("single") == self.files("room.probes"))

    def test_meshes_with_missing_or_overlapping_uvs_are_named(self):
        level = json.loads((self.folder / "room.gltf").read_text())
        del level["meshes"][0]["primitives"][2]["attributes"]["TEXCOORD_1"]
        first, second = (primitive["attributes"] for primitive in level["meshes"][1]["primitives"][:2])
        second["TEXCOORD_1"] = first["TEXCOORD_1"]
        self.write("room.gltf", level)
        warnings = {warning["code"]: warning["message"] for warning in self.bake_with()["warnings"]}
        self.assertEqual([warnings[code][-3:] for code in ("lightmap-uvs-missing", "lightmap-uvs-overlap")],
                         ['"a"', '"b"'])
        self.assertEqual([node["lighting"] for node in self.manifest()["nodes"]], ["vertices", "vertices", "lightmap"])

    def test_a_node_that_is_black_all_over_is_named(self):
        level = json.loads((self.folder / "room.gltf").read_text())
        level["materials"].append({})
        for primitive in level["meshes"][1]["primitives"] + level["meshes"][2]["primitives"]:
            primitive["material"] = len(level["materials"]) - 1
        level["nodes"][1].update(translation=level["nodes"][2]["translation"], scale=[0.5] * 3)  # Shut in "c".
        self.write("room.gltf", level)
        warnings = {warning["code"]: warning["message"] for warning in self.bake_with()["warnings"]}
        self.assertEqual(warnings["lightmap-dark"][-5:], ': "b"')

    def test_ao_reaches_variants_and_says_what_it_replaces(self):
        level = json.loads((self.folder / "room.gltf").read_text())
        level["materials"].append({"name": "other"})
        level["extensionsUsed"].append("KHR_materials_variants")
        level["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "other"}]}}
        variants = {"mappings": [{"material": len(level["materials"]) - 1, "variants": [0]}]}
        level["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": variants}
        self.write("room.gltf", level)
        flags = ["--distance", 0.5, "--density", 5, "--quality", "draft", "--strict"]
        report = json.loads(self.call("ao", "room.gltf", *flags, "--gltf", "once.gltf", "--json").stdout)
        self.assertTrue(0 < report["levels"][0]["lightmaps"]["noise"] < 0.05)
        materials = json.loads((self.folder / "once.gltf").read_text())["materials"]
        self.assertTrue(len(materials) == 19 and all("occlusionTexture" in material for material in materials))
        self.write_picture("own.png", [128] * 3)
        level.update(images=[{"uri": "own.png"}], textures=[{"source": 0}])
        level["materials"][-1]["occlusionTexture"] = {"index": 0}
        self.write("room.gltf", level)
        self.assertIn("occlusion-replaced", self.call("ao", "room.gltf", *flags, "--gltf", "two.gltf", code=1).stderr)
        self.assertFalse((self.folder / "two.gltf").exists())

    def test_ao_keeps_a_materials_own_occlusion(self):
        level = json.loads((self.folder / "room.gltf").read_text())
        self.write_picture("own.png", [51] * 3)
        level.update(images=[{"uri": "own.png"}], textures=[{"source": 0}])
        for material in level["materials"]:
            material["occlusionTexture"] = {"index": 0, "strength": 0.5}
        self.write("room.gltf", level)
        self.call("ao", "room.gltf", "--distance", 0.5, "--density", 5, "--quality", "draft", "--strict",
                  "--gltf", "copy.gltf")
        copy = json.loads((self.folder / "copy.gltf").read_text())
        view = copy["bufferViews"][copy["images"][-1]["bufferView"]]
        data = base64.b64decode(copy["buffers"][view["buffer"]]["uri"].split(",")[1])
        (self.folder / "page.png").write_bytes(data[view["byteOffset"]:][:view["byteLength"]])
        both, baked = (oiio.ImageBuf(str(self.folder / name)).get_pixels()
                       for name in ("page.png", "room.ao/occlusion.0.png"))
        for material in copy["materials"]:
            offset = material["occlusionTexture"]["extensions"]["KHR_texture_transform"]["offset"]
            x, y = (np.array(offset) * len(both) + 5).astype(int)
            self.assertAlmostEqual(both[y, x, 0] / baked[y, x, 0], 0.6, delta=0.01)

    def test_the_page_holds_irradiance_where_the_manifest_says(self):
        level = json.loads((self.folder / "room.gltf").read_text())
        black = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}
        level["materials"] = [{**material, "pbrMetallicRoughness": black}
                              for material in level["materials"]]
        self.write("room.gltf", level)
        self.bake_with()
        page = oiio.ImageBuf(str(self.folder / "room.probes/lightmap.0.exr")).get_pixels()
        for node in self.manifest()["nodes"]:
            # The middle of the first chart, which is a wall two units wide. Everything that it sees has radiance 1.
            x, y = (np.array(node["offset"]) * len(page) + 5).astype(int)
            self.assert_near(page[y, x], [np.pi] * 3, 0.1)

    @unittest.skipUnless((HERE / "node_modules/gltf-validator").exists(), "run scripts/packages test")
    def test_ao_attaches_to_a_copy_that_is_valid(self):
        self.call("-i", "room.gltf", "-o", "packed.gltf", "-noq", "-kn", program="gltfpack")
        self.call("-i", "room.gltf", "-o", "packed.glb", program="gltfpack")
        shutil.move(self.folder / "packed.gltf", self.folder / "linked.gltf")
        for source, copy, flags in [("room.gltf", "maps.gltf", []), ("room.gltf", "vertices.gltf", ["--vertices"]),
                                    ("linked.gltf", "a b/linked.gltf", []), ("packed.glb", "copy.glb", [])]:
            self.call("ao", source, "--distance", 0.5, "--density", 5, "--quality", "draft", "--gltf", copy, *flags)
            self.assertEqual(json.loads(self.call(HERE / "validate_gltf.mjs", copy, program="node").stdout), [])
            if copy == "maps.gltf":
                level, node = json.loads((self.folder / copy).read_text()), self.manifest("room.ao")["nodes"][2]
                material = level["materials"][level["meshes"][level["nodes"][2]["mesh"]]["primitives"][0]["material"]]
                transform = material["occlusionTexture"]["extensions"]["KHR_texture_transform"]
                self.assert_near(transform["offset"], node["offset"], 1e-6)
                self.assertIn("occlusion.0.png", self.files("room.ao"))
        self.assertIn("COLOR_0", (self.folder / "vertices.gltf").read_text())
        self.assertIn("inputs", self.call("ao", "room.gltf", "--density", 5, "--gltf", "room.gltf", code=1).stderr)
