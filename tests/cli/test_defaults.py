"""Levels baked as a new user bakes them."""
import base64
import itertools
import json
import unittest

import numpy as np

from harness import HERE, Case

X, Y, Z = np.eye(3)
CORPUS = HERE.parents[2] / "shared/corpus"


def matte(albedo, emission=0):
    return {"pbrMetallicRoughness": {"baseColorFactor": [albedo] * 3 + [1], "metallicFactor": 0},
            "emissiveFactor": [emission] * 3, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}


def box(center, half, material):
    """Its faces look inward."""
    return [(np.add(center, side * half * w), side * half * v, half * u, material)
            for side in (1, -1) for u, v, w in ((X, Y, Z), (Y, Z, X), (Z, X, Y))]


def level_of(quads):
    """Each is a centre, two half edges and a material."""
    corners = np.array([[c - u - v, c + u - v, c + u + v, c - u - v, c + u + v, c - u + v]
                        for c, u, v, _ in quads], "<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(corners.tobytes()).decode()
    return {"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_specular"],
            "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [quad[3] for quad in quads],
            "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "material": i} for i in range(len(quads))]}],
            "accessors": [{"bufferView": 0, "byteOffset": 72 * i, "componentType": 5126, "count": 6, "type": "VEC3",
                           "min": quad.min(0).tolist(), "max": quad.max(0).tolist()} for i, quad in enumerate(corners)],
            "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes, "byteStride": 12}],
            "buffers": [{"byteLength": corners.nbytes, "uri": uri}]}


class Defaults(Case):
    def warnings(self, *arguments):
        report = json.loads(self.call("bake", *arguments, "--json").stdout)["levels"][0]
        return [warning["code"] for warning in report["warnings"]]

    def test_with_no_flags_a_dim_room_takes_no_light_from_the_bright_one_beside_it(self):
        # Each room is a furnace: its irradiance is pi times the emission, over one less the albedo.
        half, emissions = np.array([2, 1.4, 1.8]), {-2.05: 1, 2.05: 0.01}
        self.write("rooms.gltf", level_of([quad for x, emission in emissions.items()
                                           for quad in box(x * X, half, matte(0.5, emission))]))
        self.assertNotIn("missed-target", self.warnings("rooms.gltf"))
        for x, emission in emissions.items():
            lines = [" ".join(map(str, [*(x * X + half * (side * w + a * u + b * v)), *(-side * w)]))
                     for side in (1, -1) for u, v, w in ((X, Y, Z), (Y, Z, X), (Z, X, Y))
                     for a, b in itertools.product((-0.95, -0.3, 0.4, 0.95), repeat=2)]
            found = [answer["irradiance"] for answer in self.query("rooms.probes", *lines)]
            np.testing.assert_allclose(found, np.pi * emission / 0.5, rtol=0.05)

    @unittest.skipUnless(CORPUS.exists(), "the corpus is absent")
    def test_a_matte_living_room_with_sun_on_its_floor_is_no_brighter_than_the_reference(self):
        grid = {"name": "g", "origin": [1.2, 1.2, -2.6], "spacing": [1.4, 1, 1.4], "counts": [3, 2, 2], "dering": False}
        self.write("room.json", {"scene": str(CORPUS / "levels/living-room/living-room-matte.gltf"), "grids": [grid],
                                 "sky": {"image": str(CORPUS / "skies/kloppenheim_05_1k.hdr")}, "reflections": []})
        lines = [" ".join(map(str, [*place, *normal])) for normal in (X, -X, Y, -Y, Z, -Z)
                 for place in itertools.product((1.2, 2.6, 4), (1.2, 2.2), (-2.6, -1.2))]
        means = []
        for flags in [], ["--reference", "--error", 0.01]:
            self.call("bake", "room.json", *flags)
            found = [answer["irradiance"] for answer in self.query("room.probes", *lines)]
            means.append(np.reshape(found, (6, 12, 3)).mean((0, 2)))
        self.assertLess(abs(np.mean(means[0] / means[1]) - 1), 0.018)

    def test_a_caustic_that_the_fast_method_blurs_away_is_reported(self):
        # A polished sheet throws the sun on to a card. The probe stands by the card, out of the beam.
        polished = {"pbrMetallicRoughness": {"roughnessFactor": 0.15}}
        self.write("beam.gltf", level_of([(0 * X, Z, X - Y, polished), (8 * X, 1.5 * Z, 1.5 * Y, matte(0.8))]))
        self.write("beam.json", {
            "scene": "beam.gltf", "sky": {"color": [0, 0, 0]}, "reflections": [],
            "lights": [{"name": "sun", "type": "directional", "direction": [0, -1, 0]}],
            "grids": [{"name": "card", "origin": [7, -0.5, 2], "spacing": 1, "counts": [1, 2, 1]}]})
        self.assertIn("missed-target", self.warnings("beam.json"))
        self.assertNotIn("missed-target", self.warnings("beam.json", "--reference"))
