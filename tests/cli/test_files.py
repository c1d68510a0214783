"""Cubes and panoramas, read back by OpenImageIO, Filament and ktx-parse."""
import json
import os
import unittest

import numpy as np
import OpenImageIO as oiio

from harness import AXES, HERE, MARKER, TARGET_ERROR, WALLS, Case


def face_point(direction):
    """The face, and (s, t) from 0 to 1, by the cube map table of the Vulkan specification."""
    x, y, z = direction
    face = np.argmax(AXES @ direction)
    sc, tc = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face]
    return face, *(np.array([sc, tc]) / np.max(np.abs(direction)) + 1) / 2


def look(level, direction):
    face, s, t = face_point(direction)
    return level[face, int(t * level.shape[1]), int(s * level.shape[1])]


def integral(level):
    x, y = np.meshgrid(*[np.linspace(-1, 1, level.shape[1] + 1)] * 2)
    solid_angles = np.diff(np.diff(np.arctan2(x * y, np.sqrt(x * x + y * y + 1)), axis=0), axis=1)
    return np.einsum("frcn,rc->n", level, solid_angles)


def read_exr(path):
    """Each part's radiance."""
    file, parts = oiio.ImageInput.open(str(path)), []
    while file.seek_subimage(len(parts), 0):
        parts.append(file.read_image("float") * file.spec().getattribute("probekiln.scale"))
    file.close()
    return parts


class CubeChecks:
    """What holds for every format. `read` gives a cube's levels as radiance by face, row and column."""

    def check_room(self, sample):
        for axis, color in zip(AXES, WALLS):
            self.assert_near(sample(axis), color, 6 * TARGET_ERROR)
        self.assert_near(sample(MARKER), [1, 1, 1], 6 * TARGET_ERROR)
        for y, z in ((-0.62, -0.25), (0.62, 0.25), (-0.62, 0.25), (-0.25, 0.62), (0.25, -0.62)):
            self.assert_near(sample(np.array([1, y, z])), WALLS[0], 6 * TARGET_ERROR)

    def test_six_emitters_and_a_marker_are_where_a_gpu_looks(self):
        for flip, mirror in (("none", [1, 1, 1]), ("x", [-1, 1, 1]), ("z", [1, 1, -1])):
            self.write_room(marker=True, resolution=16, grids=[], formats=[self.format], cube={"flip": flip})
            self.call("bake", "room.json", "-o", "out")
            levels = self.read(f"out/room.{self.format}")
            self.assertEqual([level.shape for level in levels], [(6, 16, 16, 3), (6, 8, 8, 3)])
            self.check_room(lambda direction: look(levels[0], direction * mirror))

    def test_a_sun_does_not_overflow_and_keeps_its_energy(self):
        sky = np.zeros((512, 1024, 3))
        sky[256, 700] = 1e6
        self.write_panorama("sun.exr", sky)
        # At 256 px a cube texel is about as small as the sun, so it is too bright for a half.
        self.call("prefilter", "sun.exr", "-o", "out", "--resolution", 256, "--format", self.format)
        levels = self.read(f"out/sky.{self.format}")
        self.assertEqual(len(levels), 6)
        self.assertGreater(levels[0].max(), 65504)
        for level in levels:
            self.assert_near(integral(level), [37.65] * 3, 0.01)
        scale = json.loads(self.files("out")["manifest.json"])["sky"]["scale"]
        self.assertTrue(65504 / 2 < levels[0].max() / scale <= 65504)

    def ktx_levels(self, file):
        settings = dict(pair.split("=") for pair in file["settings"].split(";"))
        self.assertEqual((settings["version"], settings["curve"]), ("1", "quadratic"))
        levels = []
        for k, data in enumerate(file["levels"]):
            size = file["shape"][0] >> k
            texels = np.frombuffer(bytes.fromhex(data), "<f2").reshape(6, size, size, 4).astype(float)
            self.assertTrue((texels[..., 3] == 1).all())
            levels.append(texels[..., :3] * 2.0 ** int(settings["scale_log2"]))
        return levels


@unittest.skipUnless((HERE / "node_modules" / "ktx-parse").exists(), "run scripts/packages test")
class Ktx2(CubeChecks, Case):
    format = "ktx2"

    def read(self, name):
        file = json.loads(self.call(HERE / "read_ktx2.mjs", name, program="node").stdout)
        self.assertEqual(file["format"], [97, 2, 0])  # VK_FORMAT_R16G16B16A16_SFLOAT, not supercompressed.
        self.assertEqual(file["shape"][1:], [file["shape"][0], 0, 0, 6])
        # RGBSDA, BT.709 and linear; then four signed floats of 16 bits: R, G, B and A.
        descriptor = file["descriptor"]
        self.assertEqual([descriptor[key] for key in ("colorModel", "colorPrimaries", "transferFunction")],
                         [1, 1, 1])
        self.assertEqual(descriptor["bytesPlane"], [8] + [0] * 7)
        self.assertEqual([(s["bitOffset"], s["bitLength"], s["channelType"]) for s in descriptor["samples"]],
                         [(0, 15, 0xc0), (16, 15, 0xc1), (32, 15, 0xc2), (48, 15, 0xcf)])
        return self.ktx_levels(file)


@unittest.skipUnless("READ_KTX1" in os.environ, "run scripts/packages test")
class Ktx1(CubeChecks, Case):
    format = "ktx"

    def read(self, name):
        file = json.loads(self.call(name, program=os.environ["READ_KTX1"]).stdout)
        self.assertEqual(file["format"], [0x140b, 2, 0x1908, 0x881a])  # GL_HALF_FLOAT, GL_RGBA, GL_RGBA16F.
        self.assertEqual(file["shape"][1:], [file["shape"][0], 0])
        return self.ktx_levels(file)


class Exr(CubeChecks, Case):
    format = "exr"

    def read(self, name):
        return [part.reshape(6, part.shape[1], part.shape[1], 3) for part in read_exr(self.folder / name)]

    def test_the_panorama_has_x_in_the_middle_and_is_never_flipped(self):
        self.write_room(marker=True, resolution=32, grids=[], cube={"flip": "x"})
        self.call("bake", "room.json", "-o", "out")
        image, = read_exr(self.folder / "out" / "room.panorama.exr")

        def sample(direction):
            x, y, z = direction / np.linalg.norm(direction)
            row, column = np.arccos(y) / np.pi * 63.9, (0.5 + np.arctan2(z, x) / (2 * np.pi)) * 127.9
            return image[int(row), int(column)]

        self.check_room(sample)

    def test_the_panorama_keeps_a_sun_in_place_with_its_energy(self):
        for row, column in ((256, 700), (154, 128), (40, 333)):
            sky = np.zeros((512, 1024, 3))
            sky[row, column] = 1e6
            self.write_panorama("sun.exr", sky)
            self.call("prefilter", "sun.exr", "-o", "out", "--resolution", 32)
            image = read_exr(self.folder / "out" / "sky.panorama.exr")[0][..., 0]
            solid_angles = -np.diff(np.cos(np.linspace(0, np.pi, 65))) * 2 * np.pi / 128
            self.assert_near(solid_angles @ image.sum(1), 37.65 * np.sin((row + 0.5) / 512 * np.pi), 0.03)
            brightest = np.unravel_index(image.argmax(), image.shape)
            self.assertLessEqual(np.abs(np.subtract(brightest, (row // 8, column // 8))).max(), 2)
