"""No command replaces or removes a file that is the user's."""
import shutil

from harness import Case, room_gltf, textured_room_gltf


class Careful(Case):
    def everything(self):
        """Every file's bytes, but for those of the default cache."""
        return {path: path.read_bytes() for path in self.folder.rglob("*")
                if path.is_file() and ".probekiln" not in path.parts}

    def assert_refused(self, arguments, *words):
        before = self.everything()
        self.assert_fails([*arguments, "-q"], *words)
        self.assertTrue(self.everything() == before)


class Inputs(Careful):
    def setUp(self):
        super().setUp()
        self.write_lit_room()
        self.bake()

    def test_a_depfile_replaces_only_a_depfile(self):
        self.write("other.gltf", room_gltf(False))
        self.write("Makefile", "all:\n\techo\n")
        self.write("notes", "to do:\n")
        (self.folder / "link.d").symlink_to("room.gltf")
        # other.gltf is what a forgotten value takes, in `bake --depfile *.gltf`.
        for name in ("room.gltf", "room.json", "other.gltf", "Makefile", "notes", "link.d",
                     "room.probes/manifest.json"):
            self.assert_refused(["bake", "room.json", "--depfile", name], name)
        self.assert_fails(["bake", "room.json", "--depfile", "--strict"], "missing", code=2)
        self.call("bake", "room.json", "-o", "new", "--depfile", "new/manifest.json", code=1)
        self.assertTrue(self.files("new") == self.files("room.probes"))
        for _ in range(2):
            self.bake("--depfile", "out.d")

    def test_a_preview_does_not_replace_a_picture_that_the_level_uses(self):
        self.write_picture("pic.png", 200)
        (self.folder / "link.png").symlink_to("pic.png")
        (self.folder / "hard.png").hardlink_to(self.folder / "pic.png")
        (self.folder / "here").symlink_to(".")
        preview = ["preview", "room.json", "--width", 16, "--samples", 1]
        for sky, output in [("pic.png", "pic.png"), ("link.png", "pic.png"), ("pic.png", "link.png"),
                            ("pic.png", "hard.png"), ("pic.png", "here/pic.png"), ("PIC.png", "pic.png")]:
            self.assert_refused([*preview, "--sky", sky, "-o", output], output, "input")
        # An occlusion map is never read, and is the level's all the same.
        for level in (textured_room_gltf("pic.png"), {**room_gltf(False), "images": [{"uri": "pic.png"}]}):
            self.write("room.gltf", level)
            self.assert_refused([*preview, "-o", "pic.png"], "pic.png", "input")
        self.write_lit_room(lights=[{"name": "a", "type": "spot", "cookie": "pic.png"}])
        self.assert_refused([*preview, "-o", "pic.png"], "pic.png", "input")

    def test_a_bake_neither_replaces_nor_removes_its_sky(self):
        sky = "room.probes/a.panorama.exr"
        (self.folder / "link.exr").symlink_to(sky)
        for name in (sky, "link.exr"):
            for flags in ([], ["--format", "ktx2"], ["--shard", "0/1"], ["--dry-run"]):
                self.assert_refused(["bake", "room.json", "--sky", name, *flags], sky, "input")
            self.assert_refused(["prefilter", name, "-o", "room.probes"], sky, "input")
        self.bake("--sky", sky, "-o", "elsewhere")

    def test_one_level_of_a_batch_does_not_remove_the_sky_of_another(self):
        self.write("next.json", {"scene": "room.gltf", "sky": {"image": "room.probes/a.panorama.exr"},
                                 "grids": [], "reflections": []})
        before = self.files("room.probes")
        for inputs in (["room.json", "next.json"], ["next.json", "room.json"]):
            self.assertIn("inputs", self.call("bake", *inputs, "--format", "ktx2", code=1).stderr)
            self.assertTrue(self.files("room.probes") == before)

    def test_a_merge_does_not_remove_the_sky_of_its_shards(self):
        self.bake("--sky", "room.probes/a.panorama.exr", "--format", "ktx2", "-o", "farm", "--shard", "0/1")
        self.assert_refused(["merge", "room.probes", "--cache-dir", "farm/.probekiln"], "a.panorama.exr", "input")

    def test_other_commands_keep_their_inputs(self):
        (self.folder / "level.json").symlink_to("room.gltf")
        self.assert_refused(["init", "room.gltf", "-o", "level.json", "--force"], "level.json", "input")
        (self.folder / "page.html").symlink_to("room.probes/manifest.json")
        self.assert_refused(["report", "room.probes", "-o", "page.html"], "page.html", "input")
        self.write("next.gltf", room_gltf(False))
        self.write_lit_room(context=[{"scene": "next.gltf", "position": [5, 0, 0]}])
        for name in ("room.gltf", "next.gltf"):
            self.assert_refused(["ao", "room.json", "--gltf", name], name, "input")

    def test_an_export_replaces_only_what_an_export_wrote(self):
        def export(engine):
            return ["export", "room.probes", "-o", "out", "--for", engine]

        self.call(*export("bevy"))
        self.write("out/sky.hdr", "mine")
        self.assert_refused(export("unreal"), "sky.hdr")
        (self.folder / "out/sky.hdr").unlink()
        for engine in ("three", "filament", "bevy", "three"):
            self.call(*export(engine))

    def test_nothing_is_written_through_a_link(self):
        self.write("notes.txt", "mine")
        for name in (".probekiln-partial", ".probekiln-previous"):
            (self.folder / "room.probes" / name).symlink_to("../notes.txt")
        self.bake("--seed", 1)
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")


class Caches(Careful):
    def test_a_cache_touches_no_file_but_its_own(self):
        self.write_lit_room()
        names = ["lock", "last-bake", "shard-0-of-1", "shard-3-of-9", "work/" + "0" * 32, "work/" + "1" * 16 + ".part",
                 "slurm/prepare.sh"]
        for name in names:
            (self.folder / "cache" / name).parent.mkdir(parents=True, exist_ok=True)
            self.write("cache/" + name, "mine")
        self.bake("--cache-dir", "cache", "--shard", "0/1")
        self.call("merge", "room.probes", "--cache-dir", "cache")
        self.bake("--cache-dir", "cache", "--seed", 1)
        self.call("submit", "room.json", "--cache-dir", "cache", code=1, env={"PATH": str(self.folder)})
        self.assertEqual({(self.folder / "cache" / name).read_text() for name in names}, {"mine"})
        self.assertEqual(self.bake("--cache-dir", "cache", "--seed", 1)["status"], "up_to_date")


class Index(Careful):
    def setUp(self):
        super().setUp()
        self.write_lit_room()
        self.bake("-o", "old")
        self.index = (self.folder / "old/probes.index").read_bytes()

    def damage(self, index, has_cache):
        shutil.rmtree(self.folder / "room.probes", ignore_errors=True)
        shutil.copytree(self.folder / "old", self.folder / "room.probes")
        (self.folder / "room.probes/probes.index").write_bytes(index)
        if not has_cache:
            shutil.rmtree(self.folder / "room.probes/.probekiln")

    def test_a_bake_recovers_from_a_damaged_index(self):
        self.bake("-o", "new", "--format", "ktx2")
        for index in (b"", self.index[:40], self.index[:-9] + b"x" + self.index[-8:], bytes(len(self.index))):
            for has_cache in (True, False):
                self.damage(index, has_cache)
                self.write("room.probes/notes.txt", "mine")
                self.bake("--format", "ktx2")
                self.assertTrue(self.files("room.probes") == {**self.files("new"), "notes.txt": b"mine"})

    def test_the_index_is_blamed_when_nothing_says_what_the_bake_held(self):
        self.damage(self.index[:40], has_cache=False)
        (self.folder / "room.probes/manifest.json").unlink()
        self.assert_refused(["bake", "room.json", "--force"], "probes.index is damaged")
