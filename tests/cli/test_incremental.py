"""Only what changed is baked again, and the result is that of a clean bake."""
import json
import os
import random
import shutil
import signal
import subprocess

import numpy as np

from harness import PROBEKILN, Case, lit_room_gltf, probe_at


class Rebaking(Case):
    def setUp(self):
        super().setUp()
        self.write_lit_room()
        self.bake()

    def assert_as_clean(self, *flags):
        shutil.rmtree(self.folder / "clean", ignore_errors=True)
        self.bake("-o", "clean", *flags)
        self.assertTrue(self.files("room.probes") == self.files("clean"))

    def test_an_unchanged_level_touches_no_file(self):
        before = self.stamps()
        os.utime(self.folder / "room.gltf")
        report = self.bake()
        self.assertEqual((report["status"], report["written"], report["step_seconds"]), ("up_to_date", [], {}))
        self.assertEqual(self.stamps(), before)
        self.assertGreater(report["grids"][0]["paths"], 0)

    def test_an_edit_that_keeps_the_size_and_time_is_noticed(self):
        path = self.folder / "room.gltf"
        status = path.stat()
        path.write_text(path.read_text().replace("[0.5, 0.4, 0.3, 1]", "[0.3, 0.4, 0.5, 1]"))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.assertEqual(self.reasons(self.bake()), dict.fromkeys(["main", "a", "b"], ["surfaces"]))

    def test_moving_one_probe_traces_that_probe(self):
        self.write_lit_room(reflections=[probe_at("a", 0.3), probe_at("b", -0.5)])
        self.assertIn("to trace    a: its own place", self.call("bake", "room.json", "--dry-run").stdout)
        report = self.bake()
        self.assertEqual((self.reasons(report), report["traced_parts"]), ({"a": ["placement"]}, 1))
        self.assertEqual({name.split(".")[0] for name in report["written"]}, {"a", "manifest", "probes"})
        self.assert_as_clean()

    def test_moving_a_marker_traces_that_probe(self):
        for x in (0.1, 0.2):
            level = lit_room_gltf()
            level["nodes"].append({"name": "probe_c", "translation": [x, 0, 0]})
            level["scenes"][0]["nodes"].append(1)
            self.write_lit_room(reflections=[probe_at("a", 0.5), probe_at("b", -0.5), "markers"])
            self.write("room.gltf", level)
            self.assertEqual(list(self.reasons(self.bake())), ["c"])

    def test_a_format_or_a_volume_traces_nothing(self):
        self.write_lit_room(reflections=[{**probe_at("a", 0.5), "priority": 2}, probe_at("b", -0.5)])
        report = self.bake("--format", "ktx")
        self.assertEqual((report["status"], report["traced_parts"]), ("baked", 0))
        self.assert_as_clean("--format", "ktx")

    def test_a_sky_with_a_group_leaves_the_other_layers(self):
        def bake_under(radiance):
            self.write_panorama("sky.exr", np.full((4, 8, 3), radiance))
            return self.bake()

        self.write_lit_room(sky={"image": "sky.exr", "group": "day"}, reflections=[])
        bake_under(1)
        report = bake_under(2)
        self.assertEqual(self.reasons(report), {"main": ["sky"], "sky": ["sky"]})
        self.assertEqual((report["parts"], report["traced_parts"]), (3, 2))
        self.assert_as_clean()

    def test_a_removed_probe_takes_its_files_and_no_others(self):
        self.write("room.probes/b.txt", "mine")
        self.write("room.probes/.probekiln/work/notes", "mine")
        work = len(os.listdir(self.folder / "room.probes/.probekiln/work"))
        self.write_lit_room(reflections=[probe_at("a", 0.5)])
        self.assertEqual(self.bake()["removed"], ["b.exr", "b.ktx2", "b.panorama.exr"])
        self.assertEqual([name for name in self.files("room.probes") if name[0] == "b"], ["b.txt"])
        self.assertEqual(len(os.listdir(self.folder / "room.probes/.probekiln/work")), work - 1)

    def test_damaged_outputs_and_damaged_work_are_made_again(self):
        before = self.files("room.probes")
        self.write("room.probes/a.exr", "damaged")
        report = self.bake()
        self.assertEqual((report["written"], report["traced_parts"]), (["a.exr"], 0))
        (self.folder / "room.probes/main.sh9").unlink()
        for path in (self.folder / "room.probes/.probekiln/work").iterdir():
            path.write_bytes(b"\xff" + path.read_bytes()[1:-1])
        self.assertEqual(self.reasons(self.bake())["main"], ["cache"])
        self.assertTrue(self.files("room.probes") == before)

    def test_only_keeps_the_rest_until_a_whole_bake(self):
        before = self.files("room.probes")
        self.assertEqual(self.reasons(self.bake("--seed", 1, "--only", "a")), {"a": ["settings"]})
        after = self.files("room.probes")
        self.assertEqual([after[name] == before[name] for name in ("a.ktx2", "b.ktx2", "main.sh9")],
                         [False, True, True])
        self.assertEqual(set(self.reasons(self.bake("--seed", 1))), {"b", "main"})
        self.assert_as_clean("--seed", 1)
        self.assertEqual(self.bake("--seed", 1, "--only", "b", "--force")["traced_parts"], 1)
        self.assert_fails(["bake", "room.json", "-q", "--only", "c"], "main, a, b")
        shutil.rmtree(self.folder / "room.probes/.probekiln")
        self.assert_fails(["bake", "room.json", "-q", "--only", "a"], "cannot keep")

    def test_only_does_not_revert_a_bake_that_came_from_elsewhere(self):
        self.bake("-o", "theirs", "--seed", 1)
        for name, data in self.files("theirs").items():
            (self.folder / "room.probes" / name).write_bytes(data)
        self.assert_fails(["bake", "room.json", "-q", "--seed", 1, "--only", "a"], "cannot keep")
        self.assertTrue(self.files("room.probes") == self.files("theirs"))

    def test_a_deleted_index_is_put_back_and_a_strangers_files_are_not_replaced(self):
        (self.folder / "room.probes/probes.index").unlink()
        self.write_lit_room(reflections=[probe_at("c", 0.5)])
        report = self.bake()
        self.assertEqual((self.reasons(report), report["traced_parts"]), ({}, 0))
        self.assert_as_clean()
        self.write("room.probes/C.exr", "mine")
        self.write_lit_room(reflections=[probe_at("C", 0.5)])
        self.assert_fails(["bake", "room.json", "-q"], "C.exr", "not listed")
        self.write("clean/probes.index", "mine")
        self.assert_fails(["bake", "room.json", "-q", "-o", "clean"], "did not write")

    def test_a_dry_run_does_not_repeat_a_warning_that_was_mended(self):
        self.bake("--resolution", 9)
        report = self.bake("--resolution", 16, "--dry-run", "--strict", "--allow", "sample-cap")
        self.assertEqual(report["status"], "up_to_date")
        self.assertNotIn("resolution-rounded", [warning["code"] for warning in report["warnings"]])

    def test_a_dry_run_writes_nothing(self):
        before = self.stamps()
        self.assertEqual(self.bake("--dry-run")["status"], "up_to_date")
        self.assertEqual(self.reasons(self.bake("--dry-run", "--force"))["sky"], ["forced"])
        self.assertEqual(self.bake("--dry-run", "--format", "ktx2")["removed"][0], "a.exr")
        self.assertEqual(self.bake("--dry-run", "-o", "room.probes/other")["status"], "would_bake")
        self.assertEqual(self.stamps(), before)

    def test_a_cache_elsewhere_leaves_only_what_ships(self):
        flags = ["-o", "ship", "--cache-dir", "cache"]
        self.bake(*flags)
        self.assertEqual(set(os.listdir(self.folder / "ship")), set(self.files("room.probes")))
        shutil.rmtree(self.folder / "ship")
        self.assertEqual(self.bake(*flags)["traced_parts"], 0)


class Histories(Case):
    def test_any_run_of_edits_ends_as_a_clean_bake(self):
        choose = random.Random(1).choice
        choices = {
            "seed": [0, 1], "resolution": [8, 16], "formats": [["ktx2"], ["ktx", "exr"]],
            "sky": [{"color": [1, 2, 3]}, {"color": [1, 1, 1], "group": "day"}],
            "lights": [[], [{"name": "bulb", "type": "point", "position": [0, 0.5, 0]}]],
            "materials": [[], [{"match": "*", "roughness": 0.5}]],
            "reflections": [[], [probe_at("a", 0.1)], [probe_at("b", 0.1), probe_at("a", 0.2)]],
            "grids": [[], *([{"name": "g", "origin": [0, 0, 0], "spacing": 0.6, "counts": [n, 1, 2], "dering": dering}]
                            for n, dering in ((3, True), (3, False), (2, True)))]}
        settings = {}
        for step in range(12):
            for key in (choose(list(choices)), choose(list(choices))):
                settings[key] = choose(choices[key])
            self.write_lit_room(**settings)
            self.bake()
            self.bake("-o", step)
            self.assertTrue(self.files("room.probes") == self.files(str(step)), settings)


class Batches(Case):
    def setUp(self):
        super().setUp()
        self.write_lit_room()

    def test_a_folder_is_searched_and_one_failure_stops_nothing(self):
        (self.folder / "levels/deep").mkdir(parents=True)
        for name in ("room.json", "room.gltf"):
            shutil.copy(self.folder / name, self.folder / "levels/deep")
        self.write("levels/cut.gltf", "{")
        self.write("levels/typo.json", '{"scene": "gone.glb" "quality": "draft"}')
        self.write("levels/package.json", {"name": "game", "scene": "menu"})
        report = json.loads(self.call("bake", "levels", "-o", "out", "--json", code=1).stdout)
        self.assertEqual([(level["output"], level["status"]) for level in report["levels"]],
                         [("out/cut", "failed"), ("out/deep/room", "baked"), ("out/typo", "failed")])
        text = self.call("bake", "levels", "-o", "out", code=1).stdout
        self.assertRegex(text, r"3 levels: 0 baked, 1 up to date, 2 failed\n.*cut.gltf.*\n.*typo.json")
        self.assert_fails(["bake", "out"], "no .gltf")

    def test_a_mistake_in_a_folder_fails_its_own_level_and_keeps_its_bake(self):
        self.bake()
        before, text = self.files("room.probes"), (self.folder / "room.json").read_text()
        (self.folder / "empty").mkdir()
        self.write("twin.gltf", "{")
        self.write("twin.glb", "{")
        for broken, word in ((text.replace("scene", "scen"), "scen"), ("", "room.json"),
                             (text.replace("room.gltf", "rom.gltf"), "rom.gltf")):
            self.write("room.json", broken)
            levels = json.loads(self.call("bake", ".", "empty", "--json", code=1).stdout)["levels"]
            self.assertEqual(len(levels), 4)
            for level, wanted in zip(levels, (word, "would both", "would both", "no .gltf")):
                self.assertIn(wanted, level["message"])
        self.assertTrue(self.files("room.probes") == before)

    def test_strict_fails_on_a_warning_and_keeps_the_previous_bake(self):
        self.bake("--strict")
        before, flags = self.files("room.probes"), ["bake", "room.json", "--resolution", 9, "--strict"]
        self.assertIn("--strict", self.call(*flags, code=1).stderr)
        self.assertTrue(self.files("room.probes") == before)
        self.call(*flags, "--allow", "resolution-rounded")
        self.assertIn("[resolution-rounded]", self.call(*flags, code=1).stderr)

    def test_watch_bakes_after_each_save_even_a_bad_one(self):
        process = self.enterContext(subprocess.Popen([PROBEKILN, "bake", "room.json", "--watch", "--json", "-q"],
                                                     cwd=self.folder, stdout=subprocess.PIPE))
        self.addCleanup(process.kill)

        def next_report():
            return json.loads(process.stdout.readline())["levels"][0]

        self.assertEqual(next_report()["status"], "baked")
        self.write("room.gltf", "{")
        self.assertEqual(next_report()["status"], "failed")
        self.write("room.gltf", lit_room_gltf(albedo=0.2))
        self.assertEqual(self.reasons(next_report())["a"], ["surfaces"])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=60), 130)

    def test_diff_measures_a_change_and_gates_on_it(self):
        outdoors = {"name": "far", "origin": [50, 0, 0], "spacing": 1, "counts": [2, 2, 2]}
        self.write_lit_room(grids=[outdoors])
        self.bake("-o", "old", "--sky", 3)
        self.bake("-o", "new", "--sky", 4)
        self.assertEqual(json.loads(self.call("diff", "old", "old", "--threshold", 0, "--json").stdout)["worst"], 0)
        self.call("diff", "old", "new", "--threshold", 0.3)
        answer = self.call("diff", "old", "new", "--threshold", 0.2, "--json", code=1)
        grid, a, b, sky = json.loads(answer.stdout)["changes"]
        self.assert_near([grid["change"], grid["places"][0]["brightness"], sky["change"]], [0.25] * 3, 0.02)
        self.assert_near(grid["places"][0]["position"], [50.5, 0.5, 0.5], 0.01)
        self.assertLess(max(a["change"], b["change"]), 0.1)

    def test_bash_completes_commands_flags_and_choices(self):
        self.write("completion", self.call("completion").stdout)
        for line, wanted in (("me", "merge"), ("bake --dry", "--dry-run"), ("bake x --quality h", "high")):
            script = f"source ./completion; COMP_WORDS=(probekiln {line}); COMP_CWORD={len(line.split())}; _probekiln"
            self.assertEqual(self.call("-c", script + '; echo "${COMPREPLY[@]}"', program="bash").stdout, wanted + "\n")
