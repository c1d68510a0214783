"""The command line, from the outside."""
import json
import os
import pty
import resource
import shutil
import signal
import subprocess

import numpy as np

from harness import AXES, FROZEN, PROBEKILN, TARGET_ERROR, WALLS, Case, room_gltf


class Usage(Case):
    def test_help_has_examples(self):
        for command in ([], ["bake"], ["prefilter"], ["query"], ["inspect"], ["merge"], ["submit"], ["diff"]):
            self.assertRegex(self.call(*command, "--help").stdout, r"Examples?:\n.*probekiln")
        self.assertRegex(self.call("--version").stdout, r"^probekiln \d+\.\d+\.\d+\n")
        self.assertIn("bake", self.call(code=2).stderr)

    def test_wrong_usage_exits_with_2(self):
        for line, word in [
                ("cook", "cook"), ("bake", "INPUT"), ("query a extra", "extra"),
                ("bake a.glb --qality x", "--qality"),
                ("bake a.glb --quality best", "draft"), ("bake a.glb --quality high --error 0.1", "--error"),
                ("bake a.glb --error nan", "nan"), ("bake a.glb --resolution 4", "--resolution"),
                ("bake a.glb --format ktx2,png", "png"), ("bake a.glb --sky 1,2", "--sky"),
                ("bake a.glb --sky=-1", "--sky"), ("bake a.glb --seed=-1", "--seed"),
                ("bake a.glb --threads 1.5", "--threads"), ("bake a.glb x/A.glb -o out", "both")]:
            with self.subTest(line):
                self.assert_fails(line.split(), word, code=2)

    def test_bad_input_gets_one_message_and_writes_nothing(self):
        self.write_room()
        self.write("cut.gltf", json.dumps(room_gltf(False))[:300])
        self.write("range.gltf", {**room_gltf(False), "nodes": [{"mesh": 9}]})
        self.write("cycle.gltf", {**room_gltf(False), "nodes": [{"children": [1]}, {"children": [0]}]})
        self.write("typo.json", {"scene": "room.gltf", "qualty": "draft"})
        self.write("cut.hdr", "#?RADIANCE\n")
        before = set(self.folder.iterdir())
        for line, *words in [
                ("bake absent.glb", "absent.glb"), ("bake cut.gltf", "cut.gltf"),
                ("bake range.gltf", "range.gltf", "mesh"), ("bake cycle.gltf", "cycle.gltf", "node"),
                ("bake typo.json", "typo.json", "qualty", "quality"),
                ("bake room.json --sky absent.hdr", "absent.hdr"), ("prefilter cut.hdr", "cut.hdr"),
                ("bake room.json -o room.gltf/out", "room.gltf/out", "cannot be written"),
                ("bake room.json -o room.gltf", "room.gltf", "cannot be written")]:
            with self.subTest(line):
                self.assert_fails([*line.split(), "-q"], *words)
        self.assertEqual(set(self.folder.iterdir()), before)


class Baking(Case):
    def test_the_room_has_its_closed_form_light(self):
        # SH9 keeps bands 0 to 2 of the cosine: 1/4 + cos/2 + 5/32 (3 cos^2 - 1). Over the wall ahead,
        # 1, cos and cos^2 integrate to these; the four side walls share what is left of the sphere.
        one, cos, cos2 = 2 * np.pi / 3, 2 * 2**0.5 * np.arctan(0.5**0.5), 2 * np.pi / 9 + 4 / 3**1.5
        ahead, behind = (one / 4 + sign * cos / 2 + 5 / 32 * (3 * cos2 - one) for sign in (1, -1))
        side = (np.pi - ahead - behind) / 4
        self.write_room()
        for method in ([], ["--reference"]):
            done = self.call("bake", "room.json", *method)
            self.assertIn("room.probes", done.stdout)
            self.assertNotIn("\r", done.stderr)
            answers = self.query("room.probes", *("0 0 0 {} {} {}".format(*axis) for axis in AXES))
            expected = [np.choose(AXES @ axis + 1, [behind, side, ahead]) @ WALLS for axis in AXES]
            self.assert_near([answer["irradiance"] for answer in answers], expected, 2 * TARGET_ERROR)
            self.assert_near([answer["radiance"] for answer in answers], WALLS, 3 * TARGET_ERROR)
            self.assertEqual(answers[0]["weights"], {"room": 1, "sky": 0})

    def test_one_thread_and_two_give_the_same_bytes(self):
        self.write_lit_room(error=0.1, resolution=16, formats=["ktx2", "ktx", "exr"])
        for method in ([], ["--reference"]):
            self.call("bake", "room.json", *method, "-o", "one", "--threads", 1)
            self.call("bake", "room.json", *method, "-o", "two", "--threads", 2)
            self.assertTrue(self.files("one") == self.files("two"))
        self.call("bake", "room.json", "--reference", "-o", "two", "--seed", 1)
        self.assertNotEqual(self.files("one")["main.sh9"], self.files("two")["main.sh9"])

    def test_a_batch_goes_on_after_a_failure_and_reports_json(self):
        self.write_room()
        done = self.call("bake", "absent.glb", "room.json", "-o", "caf\u00e9", "--json", "--quality", "draft",
                         "--format", "ktx", "--resolution", 12, "--sky", "1,2,3", code=1)
        report = json.loads(done.stdout)
        self.assertEqual([level["status"] for level in report["levels"]], ["failed", "baked"])
        self.assertEqual((report["version"], report["failed"], report["triangles"]), (1, 1, 12))
        level, files = report["levels"][1], self.files("caf\u00e9/room")
        self.assertEqual(set(files), {"main.sh9", "room.ktx", "sky.ktx", "manifest.json", "probes.index"})
        self.assertEqual((set(level["files"]), level["bytes"]), (set(files), sum(map(len, files.values()))))
        self.assertEqual((level["target_error"], level["reflections"][0]["resolution"]), (0.05, 16))
        self.assertIn("resolution-rounded", [warning["code"] for warning in level["warnings"]])
        self.assert_near(self.query("caf\u00e9/room", "9 9 9 0 1 0")[0]["radiance"], [1, 2, 3], 1e-3)

    def test_a_level_needs_no_bake_file(self):
        self.write_room()
        self.assertIn("default", self.call("bake", "room.gltf", "--error", 0.2, "--resolution", 8).stdout)
        bake = json.loads(self.call("inspect", "room.probes", "--json").stdout)
        self.assertTrue(bake["grids"] and bake["reflections"])

    def test_prefilter_keeps_light_of_any_range(self):
        for radiance in (1e-9, 1, 1e9):
            self.write_panorama("flat.exr", np.full((8, 16, 3), radiance))
            self.call("prefilter", "flat.exr", "--resolution", 16, "--format", "ktx2")
            self.assertEqual(set(self.files("flat.probes")), {"sky.ktx2", "manifest.json", "probes.index"})
            answer, = self.query("flat.probes", "0 0 0 1 2 3 0.5")
            self.assert_near(answer["radiance"], [radiance] * 3, 2e-3)
            self.assert_near(answer["irradiance"], [np.pi * radiance] * 3, 2e-3)

    def test_a_terminal_gets_progress_on_one_line(self):
        self.write_room()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.call("bake", "room.json", stderr=terminal)
        self.assertRegex(os.read(screen, 4096), rb"\Aloading\r[^\n]")


class Reading(Case):
    """The light of the frozen bake is described in tests/runtime/loading_test.cpp."""

    def test_query_answers_each_line(self):
        grid, edge = self.query(FROZEN, "\ufeff# a", "0.5 1 -0.5  0 2 0\r", "", "11.5,0,0, +1,0,0, 1 # b")
        # A surface is looked up a tenth of a cell along its normal.
        self.assert_near(grid["irradiance"], np.pi * np.array([12.5, 13.1, 11.5]), 1e-5)
        self.assert_near(edge["radiance"], [0.5, 0.5, 0], 1e-5)
        self.assertEqual((edge["version"], edge["weights"]), (1, {"ball": 0.5, "sky": 0.5}))

    def test_query_answers_before_its_input_ends(self):
        with subprocess.Popen([PROBEKILN, "query", FROZEN], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              bufsize=0) as process:
            for _ in range(2):
                process.stdin.write(b"50 0 0 0 1 0\n")
                self.assertEqual(json.loads(process.stdout.readline())["weights"], {"sky": 1})

    def test_query_names_a_bad_line(self):
        for line in ("1 2", "0 0 0 0 1 x", "nan 0 0 0 1 0", "0 0 0 0 0 0", "0 0 0 0 1 0 2", "0 0 0 +-1 0 0"):
            with self.subTest(line):
                self.assert_fails(["query", FROZEN], "line 2", input="\n" + line)

    def test_inspect_describes_a_bake_and_each_kind_of_file(self):
        def inspect(name):
            self.assertIn("type: ", self.call("inspect", FROZEN / name).stdout)
            return json.loads(self.call("inspect", FROZEN / name, "--json").stdout)

        hall, ball = inspect("")["reflections"]
        self.assertEqual((hall["name"], hall["box"]["half_size"], ball["radius"]), ("hall", [4, 2, 4], 1))
        grid = inspect("main.sh9")
        self.assertEqual((grid["origin"], grid["spacing"]), ([-1, 0, -1], [2, 1, 2]))
        self.assertEqual(grid["counts"], [2, 3, 2])
        self.assertEqual((grid["probes"][5]["position"], grid["probes"][5]["valid"]), ([1, 2, -1], False))
        self.assert_near(grid["probes"][5]["sh"][0], np.sqrt(4 * np.pi) * np.array([11, 12, 9]), 1e-6)
        for name in ("hall.ktx2", "hall.ktx"):
            cube = inspect(name)
            self.assertEqual((cube["resolution"], cube["levels"], cube["flip"]), (8, 3, "x"))
        self.assertEqual([part["width"] for part in inspect("hall.exr")["parts"]], [8, 4, 2])

    def test_a_missing_or_damaged_file_is_named(self):
        shutil.copytree(FROZEN, self.folder / "cut")
        for name in ("hall.exr", "hall.ktx", "hall.ktx2", "main.sh9"):
            with self.subTest(name):
                os.truncate(self.folder / "cut" / name, (FROZEN / name).stat().st_size - 20)
                self.assert_fails(["inspect", f"cut/{name}"], name)
        self.assert_fails(["inspect", "cut"], "main.sh9", "damaged")
        self.assert_fails(["inspect", "absent"], "absent")
        self.assert_fails(["query", "absent"], "absent", "missing")

    def test_a_result_that_cannot_be_written_is_a_failure(self):
        self.write("result", "")
        for arguments in (["query", FROZEN], ["inspect", FROZEN], ["inspect", FROZEN / "main.sh9", "--json"]):
            with self.subTest(arguments[0]), open(self.folder / "result") as read_only:
                self.assert_fails(arguments, "standard output", input="0 0 0 0 1 0\n", stdout=read_only)

    def test_the_c_sample_prints_the_light(self):
        sample = os.environ["PRINT_LIGHT"]
        text = self.call(FROZEN, 0, 1, 0, program=sample).stdout
        for axis, line in zip(AXES, text.splitlines()[2:8], strict=True):
            irradiance = [float(word) for word in line.split()[1:4]]
            self.assert_near(irradiance, np.pi * (np.array([10, 11, 10]) + 0.1 * axis + 2 * axis[1]), 1e-3)
        self.assertIn('100% of the reflection is from "hall"', text)
        self.assertIn("probes.index", self.call("absent", 0, 0, 0, program=sample, code=1).stderr)
        self.assertIn("usage", self.call(FROZEN, program=sample, code=2).stderr)


class Stopping(Case):
    def setUp(self):
        super().setUp()
        self.write_room(marker=True, error=0.2)
        self.call("bake", "room.json", "-o", "out")
        self.before = self.files("out")

    def start_long_bake(self):
        """Returns once the bake holds the folder and is tracing."""
        grid = {"name": "long", "origin": [-0.5] * 3, "spacing": 0.025, "counts": [40] * 3}
        self.write("long.json", {"scene": "room.gltf", "error": 0.001, "reference": True, "grids": [grid]})
        process = self.enterContext(subprocess.Popen([PROBEKILN, "bake", "long.json", "-o", "out"],
                                                     cwd=self.folder, stderr=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        self.assertIn("grids\n", iter(process.stderr.readline, ""))
        return process

    def test_a_signal_leaves_the_previous_bake_and_frees_the_folder(self):
        for number, code in ((signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)):
            process = self.start_long_bake()
            process.send_signal(number)
            self.assertEqual(process.wait(timeout=120), code)
            self.assertTrue(self.files("out") == self.before)
        self.call("bake", "room.json", "-o", "out")
        self.assertTrue(self.files("out") == self.before)

    def test_an_interrupted_bake_says_whether_there_is_a_previous_one(self):
        for words in ("the previous bake in out is unchanged", "no bake was written to out"):
            process = self.start_long_bake()
            process.send_signal(signal.SIGINT)
            self.assertIn(words, process.stderr.read())
            self.assertEqual(process.wait(timeout=120), 130)
            shutil.rmtree(self.folder / "out", ignore_errors=True)

    def test_a_second_bake_is_turned_away(self):
        self.start_long_bake()
        self.assert_fails(["bake", "room.json", "-o", "out", "-q", "--seed", 1], "another bake")

    def test_a_bake_that_fails_or_dies_while_writing_leaves_the_previous_one(self):
        # A limit on the size of files lets the grid be staged, and stops the first cube part way.
        def limit(action):
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(signal.SIGXFSZ, action)

        flags = ["bake", "room.json", "-q", "--seed", 5, "--sky", 2, "--cache-dir", "cache"]
        self.call(*flags, "-o", "elsewhere")
        bake = [*flags, "-o", "out"]
        self.assert_fails(bake, "room.ktx2", "cannot be written", preexec_fn=lambda: limit(signal.SIG_IGN))
        self.assertTrue(self.files("out") == self.before)

        self.call(*bake, code=-signal.SIGXFSZ, preexec_fn=lambda: limit(signal.SIG_DFL))
        self.assertTrue(self.before.items() < self.files("out").items())
        self.assert_near(self.query("out", "9 9 9 0 1 0")[0]["radiance"], [1, 1, 1], 1e-3)
        self.call(*bake)
        self.assertEqual(set(self.files("out")), set(self.before))
        self.assert_near(self.query("out", "9 9 9 0 1 0")[0]["radiance"], [2, 2, 2], 1e-3)
