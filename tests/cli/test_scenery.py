"""Domes, far scenery, things that move, and what an artist says of where a player can be."""
import base64
import json

import numpy as np

from harness import Case
from test_defaults import X, Y, Z, box, level_of, matte

QUICK = ["--error", 0.04, "--resolution", 8, "--probe-budget", 3000]
UP_IN_THE_ROOM = ["0 1.5 0 0 1 0", "-2.5 0.5 -1.5 0 1 0"]


def unlit(*color):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1]}, "extensions": {"KHR_materials_unlit": {}}}


def room():
    """It is open toward +X."""
    return box(1.5 * Y, np.array([3, 1.5, 2]), matte(0.6))[1:]


def level_with(**nodes):
    """Each list of quads becomes a node of that name."""
    level = level_of([quad for quads in nodes.values() for quad in quads])
    primitives = iter(level["meshes"][0]["primitives"])
    level["meshes"] = [{"primitives": [next(primitives) for _ in quads]} for quads in nodes.values()]
    level["nodes"] = [{"name": name, "mesh": i} for i, name in enumerate(nodes)]
    level["scenes"] = [{"nodes": list(range(len(nodes)))}]
    return level


def animate(level, node, path, keys):
    values = np.array(keys, "<f4")
    data = np.arange(len(keys), dtype="<f4").tobytes() + values.tobytes()
    view, first = len(level["bufferViews"]), len(level["accessors"])
    level["bufferViews"].append({"buffer": len(level["buffers"]), "byteLength": len(data)})
    level["buffers"].append({"byteLength": len(data),
                             "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()})
    level["accessors"] += [
        {"bufferView": view, "byteOffset": offset, "componentType": 5126, "count": len(keys), "type": kind}
        for offset, kind in ((0, "SCALAR"), (4 * len(keys), f"VEC{values.shape[1]}"))]
    level.setdefault("animations", []).append({"samplers": [{"input": first, "output": first + 1}],
                                               "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]})


class Scenery(Case):
    def baked(self, name, level, *flags, **settings):
        self.write(f"{name}.gltf", level)
        self.write(f"{name}.json", {"scene": f"{name}.gltf", **settings})
        return json.loads(self.call("bake", f"{name}.json", "--json", *QUICK, *flags).stdout)["levels"][0]

    def light(self, name, lines=UP_IN_THE_ROOM):
        return np.array([answer["irradiance"] for answer in self.query(f"{name}.probes", *lines)])

    def test_a_glowing_shell_lights_a_room_as_a_sky_does_and_lets_the_sun_in(self):
        sun = [{"name": "sun", "type": "directional", "direction": [-1, -0.5, 0], "intensity": 2}]
        bare = self.baked("bare", level_with(room=room()), sky={"color": [0.2, 0.5, 1]}, lights=sun)
        glowing = {**matte(0), "emissiveFactor": [0.2, 0.5, 1]}
        for material in unlit(0.2, 0.5, 1), glowing:
            faces = box(0 * X, np.full(3, 100), material)
            level = level_with(room=room(), dome=faces[:2], rest=faces[2:])
            report = self.baked("domed", level, "--force", sky={"color": [0, 0, 0]}, lights=sun)
            self.assertEqual(report["sky_nodes"], ["dome", "rest"])
            self.assertEqual([cube["name"] for cube in report["reflections"]], ["room_0_1_0"])
            self.assertEqual(report["triangles"], bare["triangles"])
            np.testing.assert_allclose(self.light("domed"), self.light("bare"), rtol=0.01)
        self.assertIn('from "dome", "rest"', self.call("bake", "domed.json", "--force", *QUICK).stdout)

    def test_each_side_of_a_sky_box_is_seen_in_its_own_direction(self):
        colors = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
        faces = box(1.5 * Y, np.full(3, 500), None)
        self.baked("box", level_with(room=room(), sky=[(*face[:3], unlit(*color.tolist()))
                                                       for face, color in zip(faces, colors)]))
        for face, color in zip(faces, colors):
            toward = np.round((face[0] - 1.5 * Y) / 500)
            # The side ahead of a point in a cube has a form factor of 0.554.
            others = colors.sum(0) - color - colors[(list(map(tuple, colors)).index(tuple(color)) + 3) % 6]
            expected = np.pi * (0.554 * color + 0.446 / 4 * others)
            self.assert_near(self.light("box", ["200 200 200 %g %g %g" % tuple(toward)])[0], expected, 0.06)

    def test_an_unlit_room_around_a_lit_table_is_no_sky(self):
        table = [(0.7 * Y, 0.5 * Z, 0.8 * X, matte(0.5)), (0.35 * Y, 0.5 * Z, 0.35 * Y, matte(0.5))]
        report = self.baked("unlit", level_with(walls=box(1.5 * Y, np.array([3, 1.5, 2]), unlit(1, 1, 1)), table=table))
        self.assertEqual(report["sky_nodes"], [])

    def test_a_stray_vertex_and_far_cliffs_leave_the_light_indoors_as_it_is(self):
        self.baked("bare", level_with(room=room()))
        cliff = [(-600 * X + 100 * Y, 300 * Z, 100 * Y - 40 * X, matte(0.3))]
        needle = [(500 * (X + Y + Z) + 3.1 * Y, 500 * (X + Y + Z), 0.01 * X, matte(0.3))]
        for name, far in ("cliff", cliff), ("needle", needle):
            report = self.baked(name, level_with(room=room(), far=far))
            self.assertEqual(report["reflections"][0]["name"], "room_0_1_0")
            np.testing.assert_allclose(self.light(name), self.light("bare"), rtol=0.1)

    def test_what_an_animation_moves_is_left_out_unless_it_is_told_to_stay(self):
        level = level_with(room=room(), tram=box(X + Y, np.ones(3), matte(0)),
                           sign=box(-2 * X + Y, np.full(3, 0.1), matte(1)))
        animate(level, 1, "translation", [[0, 0, 0], [5, 0, 0]])
        animate(level, 2, "rotation", [[0, 0, 0, 1], [0, 0, 0, -1]])
        report = self.baked("tram", level)
        self.assertEqual((report["moving_nodes"], report["triangles"]), (["tram"], 22))
        self.assertGreater(self.light("tram", ["1 1 0 1 0 0"]).min(), 0.5)
        self.assertIn('left out: "tram"', self.call("bake", "tram.json", "--force", *QUICK).stdout)
        kept = self.baked("kept", level, nodes=[{"match": "tram", "contribute": True}])
        level["nodes"][1]["extras"] = {"contribute": 1}
        for report in kept, self.baked("marked", level):
            self.assertEqual((report["moving_nodes"], report["triangles"]), ([], 34))

    def test_a_level_that_moves_as_a_whole_is_baked_without_its_door(self):
        level = level_with(room=room(), door=[(3 * X + Y, 0.4 * Z, Y, matte(0.5))])
        level["nodes"].append({"name": "turntable", "children": [0, 1]})
        level["scenes"] = [{"nodes": [2]}]
        for node in 1, 2:
            animate(level, node, "rotation", [[0, 0, 0, 1], [0, 1, 0, 0]])
        level["animations"] += [{"channels": [{"sampler": 7, "target": {"node": "?"}}]}, None]
        report = self.baked("turning", level)
        self.assertEqual((report["moving_nodes"], report["triangles"]), (["door"], 10))

    def test_markers_and_the_bake_file_say_where_a_player_can_be(self):
        shell = [(center, v, u, {**material, "doubleSided": True})
                 for center, u, v, material in box(-10 * X + 1.5 * Y, np.array([2, 1.5, 2]), matte(0.5))]
        level = level_with(room=room(), shell=shell)

        def rooms(name, **settings):
            return [cube["name"] for cube in self.baked(name, level, **settings)["reflections"]]

        self.assertEqual(rooms("plain"), ["room_0_1_0"])
        reach = {"starts": [[-10, 0, 0]], "exclude": [{"center": [0, 1.5, 0], "half_size": [3.5, 2, 2.5]}]}
        self.assertEqual(rooms("listed", reach=reach), ["room_n10_1_0"])
        self.assertEqual(self.baked("tall", level, reach={"player_height": 1.25})["player_height"], 1.25)
        level["nodes"] += [{"name": "reach_start", "translation": [-10, 0, 0]},
                           {"name": "Reach_Exclude.001", "translation": [0, 1.5, 0], "scale": [3.5, 2, 2.5]}]
        level["scenes"][0]["nodes"] += [2, 3]
        self.assertEqual(rooms("marked"), ["room_n10_1_0"])
        self.assertEqual(self.files("marked.probes"), self.files("listed.probes"))
        self.write("bad.json", {"scene": "plain.gltf", "reach": {"include": [{"half_size": [1, 1, 1]}]}})
        self.assert_fails(["bake", "bad.json", "-q"], "reach.include[0]", "center")
