"""Doors and the shadowmask, each against a full bake of the same state or a closed form."""
import json

import numpy as np
import OpenImageIO as oiio

from door_levels import LIDDED, ROOMS, lamp_in, lidded_box, row_of_rooms, skylight_at
from harness import Case
from test_scenery import animate

QUICK = ["--error", 0.1, "--resolution", 8, "--probe-budget", 200]
DOORS = [{"match": name, "door": 90} for name in ("near", "far")]


def places_in(room):
    """In the air and on the floor, clear of the leaves."""
    random = np.random.default_rng(1)
    places = random.uniform([-1.3, 0.1, -0.3], [1.3, 2.3, 1.3], (200, 3)) + [ROOMS[room], 0, 0]
    normals = random.normal(size=(200, 3))
    places[::2, 1], normals[::2] = 0, [0, 1, 0]
    return "\n".join(" ".join(map(str, [*place, *normal, 0.3])) for place, normal in zip(places, normals))


def median_error(found, expected):
    return np.median(np.abs(found - expected) / expected)


class DoorCase(Case):
    def baked(self, name, *flags, level=None, **settings):
        self.write(f"{name}.gltf", level or row_of_rooms())
        self.write(f"{name}.json", {"scene": f"{name}.gltf", "lights": [lamp_in("first")], **settings})
        return json.loads(self.call("bake", f"{name}.json", "--json", *flags).stdout)["levels"][0]

    def ask(self, name, lines, *flags, key="irradiance"):
        said = self.call("query", f"{name}.probes", *flags, input=lines).stdout
        return np.array([json.loads(line)[key] for line in said.splitlines()])

    def light(self, name, room, *flags, **options):
        return self.ask(name, places_in(room), *flags, **options).mean(1)


class Doors(DoorCase):
    def picture(self, name, room, *flags):
        x = ROOMS[room]
        self.call("preview", f"{name}.json", "--from", f"{x + 1.2},1.6,1.2", "--to", f"{x - 1.5},0.5,0", "--width", 96,
                  "--exposure", 8, "-o", "shot.png", *flags)
        file = oiio.ImageInput.open(str(self.folder / "shot.png"))
        self.addCleanup(file.close)
        return file.read_image(oiio.FLOAT)[:, :, :3].mean(2)

    def test_at_the_defaults_a_shut_door_leaks_nothing_and_an_open_one_gives_a_full_bakes_light(self):
        report = self.baked("doors", nodes=DOORS)
        self.assertEqual(report["doors"], ["near", "far"])
        # Light reaches the last room only through both.
        self.assertEqual([warning["code"] for warning in report["warnings"]], ["dark-probe"])
        self.baked("shut")
        self.baked("open", nodes=[{"match": "near", "turn": 90}])
        for key in "irradiance", "radiance":
            for state, flags, rooms in ("shut", [], ["first"]), ("open", ["--door", "near"], ["first", "middle"]):
                for room in rooms:
                    with self.subTest(key, state=state, room=room):
                        self.assertLess(median_error(self.light("doors", room, *flags, key=key),
                                                     self.light(state, room, key=key)), 0.05)
            self.assertEqual(self.light("doors", "middle", key=key).max(), 0)
            self.assertEqual(self.light("doors", "last", "--door", "near", key=key).max(), 0)
        half = self.light("doors", "middle", "--door", "near=0.5")
        self.assertLess(median_error(half, self.light("doors", "middle", "--door", "near") / 2), 0.05)

    def test_lightmaps_are_drawn_as_those_of_a_full_bake_are(self):
        self.baked("doors", "--lightmaps", *QUICK[2:], nodes=DOORS)
        self.baked("open", "--lightmaps", *QUICK[2:], nodes=[{"match": "near", "turn": 90}])
        self.assertLess(self.picture("doors", "middle").max(), 0.02)
        full = self.picture("open", "middle")
        self.assertGreater(np.median(full), 0.2)
        self.assertLess(np.quantile(np.abs(self.picture("doors", "middle", "--door", "near") - full), 0.9), 0.02)

    def test_a_door_follows_the_groups_and_the_light_through_two_in_a_row_is_left_out(self):
        settings = {"resolution": 16}
        self.baked("doors", nodes=DOORS, lights=[lamp_in(room, group=room) for room in ("first", "middle")], **settings)
        self.baked("open", nodes=[{"match": "near", "turn": 90}], **settings)
        off = ["--group", "middle=0"]
        self.assertLess(median_error(self.light("doors", "middle", "--door", "near", *off),
                                     self.light("open", "middle")), 0.05)
        self.assertEqual(self.light("doors", "last", "--door", "*", *off).max(), 0)
        self.assertGreater(np.median(self.light("doors", "last", "--door", "*")), 0)

    def test_the_sun_comes_through_an_open_lid(self):
        settings = {**LIDDED, "lightmaps": False, "sky": {"color": [0, 0, 0]}, "lights": [
            {"name": "sun", "type": "directional", "mode": "baked", "direction": [0, -1, 0], "intensity": 2}]}
        self.baked("box", level=lidded_box(), **settings)
        self.assertEqual(self.ask("box", "0 0.2 0 0 1 0").max(), 0)
        self.assert_near(self.ask("box", "0 0.2 0 0 1 0", "--door", "lid")[0], [2, 2, 2], 0.02)

    def test_every_way_to_mark_a_door_gives_the_same_light(self):
        def light(level, **settings):
            self.assertEqual(self.baked("a", *QUICK, level=level, **settings)["doors"], ["near"])
            return self.light("a", "middle", "--door", "near")

        def marked(extras, keys=None):
            level = row_of_rooms()
            level["nodes"][1]["extras"] = extras
            if keys:
                animate(level, 1, "rotation", keys)
            return level

        expected = light(None, nodes=DOORS[:1])
        swing = [[0, np.sin(half), 0, np.cos(half)] for half in np.radians([0, 20, 45, 10])]
        for level, settings in [
                (marked({"probekiln": {"door": 90}}), {}), (marked({"door": {"turn": 90}}), {}),
                (marked({"door": "True"}, swing), {}), (marked({}, swing), {"nodes": [{"match": "near", "door": 1}]}),
                (None, {"nodes": [{"match": "near", "door": {"turn": 90, "hinge": [-1.5, 7, -0.5]}}]})]:
            self.assertLess(median_error(light(level, **settings), expected), 0.02)
        with_a_joint = marked({"door": True})
        with_a_joint["nodes"][1]["children"] = [3]
        with_a_joint["nodes"].append({})
        animate(with_a_joint, 3, "rotation", swing)
        for level, nodes in [(marked({"door": 7}), []), (with_a_joint, []),
                             (marked({"door": {"turn": 90}}), [{"match": "near", "door": False}])]:
            self.assertEqual(self.baked("a", *QUICK, level=level, nodes=nodes)["doors"], [])

    def test_diff_sees_a_door_that_no_longer_opens_as_far(self):
        for name, turn in ("a", 90), ("b", 3):
            self.baked(name, *QUICK, nodes=[{"match": "near", "door": turn}])
        self.call("diff", "a.probes", "a.probes", "--threshold", 0.01)
        said = json.loads(self.call("diff", "a.probes", "b.probes", "--threshold", 0.2, "--json", code=1).stdout)
        self.assertGreater(max(change["worst"] for change in said["changes"] if change["kind"] == "doors"), 0.2)

    def test_a_dark_pages_scale_has_room_for_the_light_through_a_door(self):
        self.baked("box", level=lidded_box(), **{**LIDDED, "sky": {"color": [1e6] * 3}})
        page, = json.loads(self.files("box.probes")["manifest.json"])["lightmaps"]["pages"]
        self.assertGreater(65504 * page["scale"], 1e6 * skylight_at(0))

    def test_faults_are_named(self):
        self.baked("a", *QUICK, nodes=DOORS)
        self.assert_fails(["query", "a.probes", "--door", "hatch"], "hatch", "near")
        self.assert_fails(["query", "a.probes", "--door", "near=2"], "from 0 to 1", code=2)
        before = self.files("a.probes")
        self.write("a.json", {"scene": "a.gltf", "nodes": [{"match": "near", "door": True}]})
        self.assert_fails(["bake", "a.json", "-q"], "no animation", "near")
        self.write("a.json", {"scene": "a.gltf", "nodes": [{"match": "near", "door": "yes"}]})
        self.assert_fails(["bake", "a.json", "-q"], "door")
        self.assertTrue(self.files("a.probes") == before)

    def test_shards_threads_and_a_second_bake_give_the_same_bytes(self):
        flags = [*QUICK, "--lightmaps", "--lightmap-size", 64]
        self.baked("a", *flags, "--threads", 1, "-o", "single", nodes=DOORS,
                   lights=[lamp_in("first"), lamp_in("middle", mode="indirect", shadowmask=True)])
        for i in range(2):
            self.call("bake", "a.json", *flags, "--shard", f"{i}/2")
        self.call("merge", "a.probes")
        self.assertTrue(self.files("single") == self.files("a.probes"))
        self.baked("a", *flags, nodes=[{"match": "near", "door": -90}])
        self.call("bake", "a.json", *flags, "-o", "clean")
        self.assertTrue(self.files("clean") == self.files("a.probes"))

    def test_either_tracer_gives_the_sky_through_an_open_lid(self):
        for flags in [], ["--reference"], ["--texels", "bc6h"]:
            self.baked("box", *flags, level=lidded_box(), **LIDDED)
            self.assert_near(self.ask("box", "0 0.42 0 0 1 0", "--door", "lid")[0], [skylight_at(0.42)] * 3, 0.05)
            self.assert_near(self.ask("box", "0 0.3 0 0 1 0", "--door", "lid", key="radiance")[0], [1] * 3, 0.03)


class Shadowmask(DoorCase):
    def masks(self, name):
        return [lamp["shadowmask"] for lamp in json.loads(self.files(f"{name}.probes")["manifest.json"])["lamps"]]

    def test_at_the_defaults_a_lamp_is_hidden_by_walls_and_by_shut_doors(self):
        lamp = lamp_in("first", mode="indirect", shadowmask=True, position=[-3, 1, 0])
        self.baked("a", nodes=DOORS, lights=[lamp])
        channel = self.masks("a")[0]["channel"]
        # Its own room, behind the doorway, beside that beam, and behind the second door.
        lines = "-2.5 1.5 1 0 1 0\n0.5 1 0 -1 0 0\n-1.1 1 1.3 -1 0 0\n3 1 0 -1 0 0"
        for flags, expected in ([], [1, 0, 0, 0]), (["--door", "near"], [1, 1, 0, 0]):
            np.testing.assert_allclose(self.ask("a", lines, *flags, key="shadowmask")[:, channel], expected, atol=0.05)

    def test_lamps_that_do_not_overlap_share_a_channel_and_a_fifth_that_does_is_named(self):
        def bake(xs):
            return self.baked("a", *QUICK, reflections=[], lights=[
                lamp_in("first", name=f"l{i}", mode="indirect", shadowmask=True, position=[x, 1, 0.1 * i], range=1)
                for i, x in enumerate(xs)])["warnings"]

        self.assertEqual(bake([-3] * 4 + [3] * 4), [])
        channels = [mask["channel"] for mask in self.masks("a")]
        self.assertEqual([sorted(channels[:4]), sorted(channels[4:])], [[0, 1, 2, 3]] * 2)
        self.assertEqual([warning["code"] for warning in bake([-3] * 5)], ["shadowmask-full"])
        self.assertEqual(self.masks("a").count(None), 1)
