"""Shots of the demo room from the sample viewer."""
import os
import subprocess

import numpy as np
import OpenImageIO as oiio

from harness import HERE, Case, textured_room_gltf
from unwrap import write_unwrapped

VIEWER = os.environ["VIEWER"]
WIDTH, HEIGHT = 240, 136
EYE = np.array([0, 1.9, 8])
BOX = {"center": [0, 2.5, 0], "half_size": [9, 2.5, 9]}

# Where the viewer puts its props in this room.
CHROME, LEFT_BALL, RIGHT_BALL = np.array([0, 1.1, 1.8]), np.array([-7.2, 1, -2.7]), np.array([7.2, 1, -2.7])


def at(picture, point):
    """The camera looks along -Z, with a view one radian high."""
    x, y, z = np.subtract(point, EYE)
    scale = HEIGHT / 2 / np.tan(0.5) / -z
    return picture[int(HEIGHT / 2 - y * scale), int(WIDTH / 2 + x * scale)]


def redness(color):
    return color[0] / color[2]


class Viewer(Case):
    def setUp(self):
        super().setUp()
        write_unwrapped(HERE.parent.parent / "samples/room/room.gltf", self.folder / "room.gltf", 1.5)

    def bake_room(self, **settings):
        self.write("room.json", {
            "scene": "room.gltf", "error": 0.1, "resolution": 32, "sky": {"color": [0.05, 0.08, 0.15]},
            "grids": [{"name": "main", "origin": [-8, 0.5, -8], "spacing": 2, "counts": [9, 3, 9]}],
            "reflections": [{"name": "room", "position": [0, 1.8, 0], "box": BOX}],
            **settings})
        self.bake()

    def arguments(self, *flags, eye=EYE):
        return ["room.gltf", "--shot", "shot.png", "--width", WIDTH, "--height", HEIGHT,
                "--from={},{},{}".format(*eye), "--to={},{},{}".format(*(eye - [0, 0, 1])), *flags]

    def shoot(self, *flags, **camera):
        self.call(*self.arguments(*flags, **camera), program=VIEWER)
        return self.read_shot()

    def read_shot(self):
        file = oiio.ImageInput.open(str(self.folder / "shot.png"))
        return file.read_image("float") + 1e-3

    def test_a_shot_does_not_replace_a_texture(self):
        self.write_lit_room()
        self.write("room.gltf", textured_room_gltf("shot.png"))
        self.write_picture("shot.png", 200)
        self.bake()
        self.assertIn("inputs", self.call(*self.arguments(), program=VIEWER, code=1).stderr)
        self.assertEqual(self.read_shot().shape, (8, 16, 3))

    def test_the_room_colours_its_props_and_each_switch_changes_what_it_should(self):
        spot = {"name": "spot", "type": "spot", "position": [-4.5, 4, 0], "direction": [0, -1, -1.2], "intensity": 60}
        self.bake_room(materials=[{"match": "red glow", "group": "red"}], lights=[spot])
        plain = self.shoot()
        left, right = ([redness(at(plain, CHROME + [x, y, 0.6])) for y in np.linspace(0, 0.4, 5)]
                       for x in (-0.85, 0.85))
        self.assertTrue(max(left) > 2 and min(left) > 0.7 and min(right) < 0.5 and max(right) < 1.4, (left, right))
        self.assertGreater(redness(at(plain, [-6, 0, 0])), 1.5 * redness(at(plain, [6, 0, 0])))
        # From straight in front, half of a ball faces its wall.
        for ball, side in ((LEFT_BALL, -1), (RIGHT_BALL, 1)):
            shot = self.shoot(eye=ball + [0, 0, 4])
            self.assertGreater(redness(shot[HEIGHT // 2, WIDTH // 2 + 24 * side]) ** -side, 1.5)

        ceiling, red_wall = [3.5, 5, -3], [-9, 3, -3]
        for flags, changes, stays in [
                (["--off", "reflections"], CHROME + [-0.85, 0.2, 0.6], red_wall),
                (["--off", "grid"], [-8, 5, -6], None),
                (["--off", "projection,ssr"], [-6, 0, 0], ceiling),
                (["--off", "shadows"], [3, 0, -3], ceiling),
                (["--group", "red=0"], [-8, 5, -6], [9, 3, -3]),
                (["--on", "lantern"], [-1.5, 5, 3], [0, 4, -9]),
                (["--off", "props"], CHROME + [0, 0.5, 1], ceiling),
                (["--exposure", 1], ceiling, None)]:
            with self.subTest(flags):
                difference = np.abs(self.shoot(*flags) - plain).max(-1)
                self.assertGreater(at(difference, changes), 0.03)
                self.assertLess(at(difference, stays) if stays is not None else 0, 0.03)
        for flags in (["--off", "ssr"], ["--off", "gtao"], ["--on", "probes"], ["--on", "volumes"], ["--on", "panel"]):
            with self.subTest(flags):
                changed = np.abs(self.shoot(*flags) - plain).max(-1) > 0.02
                self.assertTrue(0.002 < changed.mean() < 0.9 + ("panel" in flags), changed.mean())

    def test_a_point_lamp_casts_shadows_on_every_side(self):
        for ball in LEFT_BALL, RIGHT_BALL:
            lamp = ball + [0, 3, 0] if ball[0] < 0 else ball + [-2, 1.5, 0]
            self.bake_room(lights=[{"name": "lamp", "type": "point", "position": lamp.tolist(), "intensity": 60}])
            lost = (self.shoot("--off", "shadows") - self.shoot()).max(-1)
            behind = lamp + (ball - lamp) * lamp[1] / (lamp[1] - ball[1])
            self.assertGreater(at(lost, behind + [0, 0, 0.5]), 0.03)
            self.assertLess(np.abs([at(lost, [0, 0, -5]), at(lost, [0, 5, -5])]).max(), 0.01)

    def test_a_decal_is_thrown_upright_and_a_headlight_lights_what_is_near(self):
        self.bake_room()
        picture = np.zeros((8, 8, 3), np.uint8)
        picture[:4, :4, 2] = 255
        self.assertTrue(oiio.ImageBuf(picture).write(str(self.folder / "decal.png")))
        plain = self.shoot("--off", "props,ssr")
        added = (self.shoot("--off", "props,ssr", "--decal", "decal.png") - plain)[..., 2]
        self.assertGreater(at(added, [-2, 3.5, -9]), 0.03)
        self.assertLess(np.abs([at(added, [x, y, -9]) for x, y in ((2, 3.5), (-2, 0.5), (-7, 3.5))]).max(), 0.01)
        added = (self.shoot("--off", "props,ssr", "--on", "headlight") - plain).max(-1)
        self.assertTrue(at(added, [0, 0, 4.4]) > 0.03 > at(added, [0, 3, -9]))

    def test_a_light_group_dims_its_share_of_a_lightmap(self):
        self.bake_room(materials=[{"match": "red glow", "group": "red"}], lightmaps={"density": 1})
        plain, dimmed = (self.shoot("--off", "grid,reflections,props", *flags) for flags in ([], ["--group", "red=0"]))
        self.assertGreater(at(plain - dimmed, [-8, 5, -6])[0], 0.03)
        self.assertLess(np.abs(at(plain - dimmed, [9, 3, -3])).max(), 0.03)

    def test_a_lightmap_is_shown_and_agrees_with_the_probes(self):
        # The lowest probes are at the floor, which has a sixth more light than the air half a metre up.
        self.bake_room(grids=[{"name": "main", "origin": [-8, 0.05, -8], "spacing": 2, "counts": [9, 3, 9],
                               "relocate": False}],
                       lightmaps={"density": 2, "nodes": ["*", {"match": "pillar", "lighting": "vertices"}]},
                       reflections=[{"name": "room", "position": [0, 1.8, 0], "resolution": 16, "box": BOX}])
        mapped, probed = self.shoot("--off", "gtao"), self.shoot("--off", "gtao,lightmaps")
        self.assertGreater(at(mapped, [2.5, 2.5, -9]).sum(), 1.2 * at(probed, [2.5, 2.5, -9]).sum())  # Behind the bar.
        self.assertGreater(redness(at(self.shoot("--off", "gtao", "--on", "lantern"), [-1.5, 5, 3])),
                           1.2 * redness(at(mapped, [-1.5, 5, 3])))
        # Each side is baked to a tenth, and the pillar has only eight vertices.
        for point, tolerance in (([3, 0, -3], 0.2), ([-2, 0, 4], 0.2), ([-4.5, 2.5, -4.1], 0.3)):
            self.assert_near(at(mapped, point), at(probed, point), tolerance)

    def test_baked_occlusion_darkens_a_corner(self):
        self.call("ao", "room.gltf", "-o", "room.probes", "--density", 2, "--distance", 3, "--quality", "draft")
        shown, hidden = (self.shoot("--off", "gtao,props" + more) for more in ("", ",lightmaps"))
        self.assertLess(at(shown, [0, 4.8, -9]).sum(), 0.95 * at(hidden, [0, 4.8, -9]).sum())

    def test_a_changed_bake_is_loaded_again(self):
        self.bake_room(materials=[{"match": "red glow", "emission": [0, 2, 0]}], lightmaps={"density": 1})
        wanted = self.shoot()
        (self.folder / "room.probes").rename(self.folder / "green.probes")
        self.bake_room()
        with subprocess.Popen([VIEWER, *map(str, self.arguments("--seconds", 6))], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            self.assertIn("loaded\n", iter(process.stderr.readline, ""))
            for name in sorted(self.files("green.probes"), key="probes.index".__eq__):
                (self.folder / "green.probes" / name).rename(self.folder / "room.probes" / name)
        shot = self.read_shot()
        self.assertEqual(np.argmax(at(shot, [-8, 5, -6])), 1)
        # The exposure is still that of the first bake.
        self.assertLess(np.abs(shot / shot.mean() - wanted / wanted.mean()).mean(), 0.08)
        refusal = self.call(*self.arguments("--group", "x=0"), program=VIEWER, code=1)
        self.assertIn("no such light group", refusal.stderr)
        refusal = self.call("room.gltf", "--bake", "gone", "--seconds", 0, program=VIEWER, code=1)
        self.assertIn("probes.index", refusal.stderr)
