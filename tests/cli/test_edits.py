"""A bake file's changes to a level, from the file to the light that the runtime gives."""
import base64
import json
import re

import numpy as np

from harness import Case

BLACK = {"color": [0, 0, 0]}
UP, DOWN = "0 1 0", "0 -1 0"
# Plain SH9 gives a surface that faces a small light this share of its irradiance: 1/4 + 1/2 + 5/16.
FACING = 17 / 16


def square(name, position, half, **more):
    return {"name": name, "mesh": 0, "translation": position, "scale": [half, 1, half], **more}


def lamp(name, index, **more):
    return {"name": name, "extensions": {"KHR_lights_punctual": {"light": index}}, **more}


def level(*nodes, lights=(), albedo=0.5):
    """The mesh is a matte square that faces up, of the material "paint"."""
    data = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [-1, 0, -1], [1, 0, 1], [1, 0, -1]], "<f4").tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {"asset": {"version": "2.0"}, "nodes": nodes,
            "extensionsUsed": ["KHR_materials_specular", "KHR_lights_punctual"],
            "extensions": {"KHR_lights_punctual": {"lights": lights}},
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"name": "paint", "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
                           "pbrMetallicRoughness": {"baseColorFactor": [albedo] * 3 + [1],
                                                    "metallicFactor": 0}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                           "min": [-1, 0, -1], "max": [1, 0, 1]}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": uri}]}


class EditCase(Case):
    def bake(self, *flags, at=(0, 1, 0), **settings):
        """Bakes one probe of level.gltf, and returns the summary."""
        self.at = " ".join(map(str, at))
        grid = {"name": "g", "origin": at, "spacing": 1, "counts": [1, 1, 1], "dering": False,
                "relocate": False}
        self.write("bake.json", {"scene": "level.gltf", "sky": BLACK, "resolution": 8, "error": 0.005,
                                 "grids": [grid], "reflections": [], **settings})
        return json.loads(self.call("bake", "bake.json", "-o", "out", "--json", *flags).stdout)["levels"][0]

    def irradiance(self, normal):
        return np.array(self.query("out", f"{self.at} {normal}")[0]["irradiance"])

    def assert_light(self, normal, expected):
        self.assert_near(self.irradiance(normal), np.ones(3) * expected, 0.015)

    def assert_warns(self, summary, *codes):
        self.assertEqual([warning["code"] for warning in summary["warnings"]], list(codes))


class Lights(EditCase):
    def test_each_added_light_has_its_closed_form(self):
        self.write("level.gltf", level(square("speck", [0, -9, 0], 1e-3)))
        self.write_panorama("red.png", np.ones((2, 2, 3)) * [1, 0, 0])
        above = {"position": [0, 5, 0], "intensity": 32}
        for light, expected in [
                ({"type": "point", **above, "color": [1, 0.5, 0]}, FACING * np.array([2, 1, 0])),
                ({"type": "point", **above, "falloff": 1, "range": 8}, FACING * 8 * (1 - 0.5 ** 4)),
                ({"type": "spot", **above, "cookie": "red.png"}, FACING * np.array([2, 0, 0])),
                ({"type": "directional", "intensity": 3, "angle": 2}, FACING * 3),
                ({"type": "ambient", "intensity": 2}, 2 * np.pi),
                ({"type": "rectangle", **above, "size": [0.1, 0.2]}, FACING * 2 * 0.02),
                ({"type": "disc", **above, "radius": 0.1}, FACING * 2 * np.pi * 0.01)]:
            with self.subTest(light):
                self.bake(lights=[{"name": "new", **light}, {"name": "n*", "mode": "baked"}])
                self.assert_light(UP, expected)

    def test_lamps_in_blenders_units_are_baked_as_the_artist_saw_them_until_a_scale_is_given(self):
        watts = {"type": "point", "intensity": 100 * 683 / (4 * np.pi)}
        self.write("level.gltf", level(square("speck", [0, -9, 0], 1e-3),
                                       lamp("bulb", 0, translation=[0, 2, 0]), lights=[watts]))
        baked = [{"name": "bulb", "mode": "baked"}]
        summary = self.bake(lights=baked)
        self.assert_warns(summary, "blender-units")
        self.assertRegex(summary["warnings"][0]["message"], "baked at 1/683.*punctual_scale")
        self.assert_light(UP, FACING * 100 / (4 * np.pi))
        self.assert_warns(self.bake(punctual_scale=1, lights=baked))
        self.assert_light(UP, FACING * watts["intensity"])
        self.assert_warns(self.bake("--punctual-scale", "1/683", punctual_scale=5, lights=baked))
        self.assert_light(UP, FACING * 100 / (4 * np.pi))

    def test_a_mesh_with_no_material_is_matte_light_grey(self):
        gltf = level(square("floor", [0, 0, 0], 1000))
        del gltf["meshes"][0]["primitives"][0]["material"]
        self.write("level.gltf", gltf)
        summary = self.bake(sky={"color": [1, 1, 1]})
        self.assertEqual(summary["grey_triangles"], 2)
        self.assert_warns(summary)
        self.assert_light(DOWN, 0.8 * np.pi)

    def test_preview_and_report_show_the_level_as_it_was_baked(self):
        self.write("level.gltf", level(square("floor", [0, 0, 0], 0.6), square("lid", [0, 0.5, 0], 0.4)))
        self.write("bare.gltf", level(square("floor", [0, 0, 0], 0.6)))
        shown = []
        for scene, rules in ("level.gltf", [{"match": "lid", "contribute": False}]), ("bare.gltf", []):
            self.bake("--sky", 3, scene=scene, nodes=rules, error=0.05,
                      grids=[{"name": "g", "origin": [-0.5, 0.25, -0.5], "spacing": 0.5, "counts": [3, 3, 3]}])
            done = self.call("preview", scene, "--bake", "out", "-o", "p.png", "--from", "0,2,1", "--to", "0,0,0",
                             "--width", 32)
            self.assertNotIn("other-sky", done.stderr)
            self.call("report", "out", "-o", "r.html")
            pictures = re.findall("data:image[^\"]+", (self.folder / "r.html").read_text())
            shown.append(((self.folder / "p.png").read_bytes(), pictures))
        self.assertTrue(shown[0] == shown[1])

    def test_flags_say_what_they_take(self):
        for flag, value, words in [("--resolution", "8.5", "not a whole number"), ("--sun", "cut", "remove"),
                                   ("--punctual-scale", "1/0", "1/683"), ("--punctual-scale", "x", "1/683")]:
            self.assert_fails(["bake", "a.glb", flag, value], flag, words, code=2)


class Sun(EditCase):
    def setUp(self):
        super().setUp()
        self.write("level.gltf", level(square("ground", [0, 0, 0], 1000)))
        # Radiance 1, and one texel that gives 6 lux from the +X half, 30 degrees from the zenith.
        texels = np.ones((63, 126, 3))
        texels[10, 63] += 6 / ((np.cos(np.pi * 10 / 63) - np.cos(np.pi * 11 / 63)) * np.pi / 63)
        self.write_panorama("noon.exr", texels)

    def bake_under(self, sun, *flags, **settings):
        return self.bake(*flags, sky={"image": "noon.exr", "rotation": 90, "sun": sun}, **settings)

    def test_an_indirect_sun_leaves_its_bounce_and_a_removed_one_nothing(self):
        for mode, lux in (("indirect", 6), ("remove", 0)):
            sun = self.bake_under("keep", "--sun", mode)["sun"]
            self.assert_light(UP, np.pi)
            self.assert_light(DOWN, 0.5 * (np.pi + lux * np.cos(np.pi / 6)))
            self.assertEqual(sun["mode"], mode)
            self.assert_near(sun["intensity"], 6, 1e-3)
            self.assert_near(sun["direction"], [0, -np.cos(np.pi / 6), 0.5], 0.02)

    def test_a_baked_sky_sun_gives_what_the_whole_sky_gave(self):
        normals = (UP, DOWN, "1 0 0", "0 0 1", "0 0 -1")
        self.bake_under("keep")
        kept = [self.irradiance(normal) for normal in normals]
        self.bake_under("indirect", punctual_scale=0, lights=[{"name": "sky_sun", "mode": "baked"}])
        for normal, expected in zip(normals, kept):
            self.assert_light(normal, expected)

    def test_prefilter_removes_and_reports_it(self):
        done = self.call("prefilter", "noon.exr", "-o", "out", "--sun", "remove", "--resolution", 8)
        self.assertIn("6 lux", done.stdout)
        self.assert_near(self.query("out", f"0 0 0 {UP}")[0]["irradiance"], [np.pi] * 3, 1e-3)

    def test_a_sky_with_no_sun_is_warned_of(self):
        summary = self.bake(sky={"sun": "remove"})
        self.assert_warns(summary, "no-sun")
        self.assertIsNone(summary["sun"])
        self.assert_light(UP, np.pi)


class Parts(EditCase):
    def test_a_roof_lets_the_sun_through_as_its_extras_and_the_rules_say(self):
        sun = [{"name": "sun", "type": "directional", "mode": "baked"}]
        for extras, settings, share in [
                ({}, {}, 0), ({"shadows": "soft", "layer": 3}, {}, 0), ({"shadows": 0}, {}, 1),
                ({"probekiln": {"contribute": False}}, {}, 1),
                ({"shadows": 0}, {"nodes": [{"match": "r*", "shadows": True}]}, 0),
                ({}, {"materials": [{"match": "paint", "opacity": 0.25}]}, 0.75)]:
            with self.subTest(extras=extras, settings=settings):
                self.write("level.gltf", level(square("roof", [0, 2, 0], 9, extras=extras), albedo=0))
                self.bake(lights=sun, **settings)
                self.assert_light(UP, FACING * share)

    def test_a_material_takes_a_new_colour_and_emission(self):
        self.write("level.gltf", level(square("ground", [0, 0, 0], 1000)))
        self.bake(sky={}, materials=[{"match": "p*", "color": [1, 0, 0.25], "emission": [0, 2, 0]}])
        self.assert_light(DOWN, np.pi * np.array([1, 2, 0.25]))

    def test_two_chunks_agree_at_their_edge(self):
        """Each is modelled around its own origin and holds the world's sun. The east one has a roof."""
        down = [-0.5 ** 0.5, 0, 0, 0.5 ** 0.5]
        sun, glow = {"type": "directional", "intensity": 2}, {"type": "point", "color": [3, 0, 0]}

        def ground(x):
            return square("ground", [x, 0, 0], 2)

        def roof(x):
            return [square("roof", [x + 1, 2, 0], 1), lamp("glow", 1, translation=[x, 1, 0])]

        for name, nodes in (("west", [ground(0)]), ("east", [ground(0), *roof(0)]),
                            ("level", [ground(0), ground(4), *roof(4)])):
            self.write(f"{name}.gltf", level(*nodes, lamp("sun", 0, rotation=down), lights=[sun, glow]))

        def light():
            return [self.irradiance(normal) for normal in (DOWN, "1 0 0", "-1 0 0")]

        self.bake(at=(2, 1, 0))
        whole = light()
        for own, other, side, counts in (("west", "east", 1, [2, 4]), ("east", "west", -1, [4, 2])):
            summary = self.bake(at=(2 * side, 1, 0), scene=f"{own}.gltf",
                                context=[{"scene": f"{other}.gltf", "position": [4 * side, 0, 0]}])
            self.assertEqual([summary["triangles"], summary["context_triangles"]], counts)
            self.assert_near(light(), whole, 0.015)
        self.bake(at=(2, 1, 0), scene="west.gltf")
        self.assertLess(np.sum(light()), 0.6 * np.sum(whole))

    def test_rules_reach_the_context_and_its_faults_are_named(self):
        self.write("level.gltf", level(square("ground", [0, 0, 0], 1)))
        self.write("next.gltf", level(square("yard", [2, 0, 0], 1), square("cart", [2, 1, 0], 1)))
        summary = self.bake(context=["next.gltf"], nodes=[{"match": "cart", "contribute": False}])
        self.assertEqual(summary["context_triangles"], 2)
        for context, *words in [(["absent.glb"], "context[0]", "absent.glb"), (["./level.gltf"], "itself"),
                                (["next.gltf", "next.gltf"], "context[1]", "repeats")]:
            self.write("bad.json", {"scene": "level.gltf", "context": context})
            self.assert_fails(["bake", "bad.json", "-q"], "bad.json", *words)
