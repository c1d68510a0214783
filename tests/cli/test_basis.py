"""Basis textures, against the reference transcoder. The samples are test patterns that its encoder compressed."""
import os
import random
import shutil
import struct

import numpy as np

from harness import HERE, Case, textured_room_gltf

SAMPLES = HERE.parent / "fuzz" / "inputs" / "basis"
# For each mode with subsets: its code, where its pattern's number starts, the bits of that, and how many there are.
PATTERNS = [(0x1d, 20, 5, 30), (0x03, 20, 4, 11), (0x13, 20, 5, 30), (0x07, 20, 5, 19), (0x0f, 28, 5, 30),
            (0x15, 29, 5, 30)]


def any_uastc_block(dice):
    while True:
        bits = dice.getrandbits(128)
        if bits & 0x7f != 0x45 and all(bits & (0x3f if code == 0x15 else 0x1f) != code
                                       or (bits >> start) % (1 << width) < count
                                       for code, start, width, count in PATTERNS):
            return bits.to_bytes(16, "little")


class Basis(Case):
    def assert_transcodes_alike(self, path):
        ours = self.call(path, program=os.environ["PRINT_TEXELS"]).stdout
        self.assertTrue(ours and ours == self.call(HERE / "transcode_basis.mjs", path, program="node").stdout, path)

    def test_every_sample_has_the_reference_transcoders_texels(self):
        for name in "etc1s", "etc1s-alpha", "etc1s-grey", "uastc", "uastc-zstandard":
            self.assert_transcodes_alike(SAMPLES / f"{name}.ktx2")

    def test_random_uastc_blocks_of_every_mode_and_pattern_do_too(self):
        file, dice, side = bytearray((SAMPLES / "uastc.ktx2").read_bytes()), random.Random(1), 512
        start, = struct.unpack_from("<Q", file, 80)
        file[start:] = b"".join(any_uastc_block(dice) for _ in range(side * side // 16))
        struct.pack_into("<2I", file, 20, side, side)
        struct.pack_into("<2Q", file, 88, side * side, side * side)
        (self.folder / "random.ktx2").write_bytes(file)
        self.assert_transcodes_alike(self.folder / "random.ktx2")

    def test_a_level_glows_with_a_basis_texture_that_has_no_fallback(self):
        self.write_lit_room(grids=[])
        level = textured_room_gltf("wall.ktx2", {"extensions": {"KHR_texture_basisu": {"source": 0}}, "sampler": 0})
        level.update(extensionsRequired=["KHR_texture_basisu"], samplers=[{"magFilter": 9728}])
        level["extensionsUsed"].append("KHR_texture_basisu")
        self.write("room.gltf", level)
        corner = ((np.divide([255, 130, 66], 255) + 0.055) / 1.055) ** 2.4
        for name in "etc1s", "uastc-zstandard":
            shutil.copy(SAMPLES / f"{name}.ktx2", self.folder / "wall.ktx2")
            self.bake("--strict")
            self.assert_near(self.query("room.probes", "0.5 0 0 0 1 0")[0]["radiance"], corner, 0.04)
            (self.folder / "wall.ktx2").write_bytes((SAMPLES / f"{name}.ktx2").read_bytes()[:-9])
            self.assert_fails(["bake", "room.json", "-q"], "wall.ktx2", "truncated")
