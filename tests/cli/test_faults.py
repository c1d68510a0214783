"""Bakes that are killed, that run out of room, or that meet in one folder."""
import json
import random
import shutil
import subprocess
import time

from harness import PROBEKILN, Case, probe_at


class Faults(Case):
    def setUp(self):
        super().setUp()
        self.write_lit_room()
        self.bake("-o", "old")

    def start(self, *flags):
        process = self.enterContext(subprocess.Popen([PROBEKILN, "bake", "room.json", "-o", "out", *flags], text=True,
                                                     cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def identity(self, folder):
        """Loading checks every file against the index, so the index says which bake it is."""
        self.call("inspect", folder)
        return (self.folder / folder / "probes.index").read_bytes()

    def test_fifty_kills_each_leave_the_old_bake_or_the_new(self):
        self.write_lit_room(reflections=[probe_at(name, 0.1 * i) for i, name in enumerate("acde")],
                            sky={"color": [2, 2, 2]})
        steps = self.bake("-o", "new")["step_seconds"]
        either, chance = (self.identity("old"), self.identity("new")), random.Random(1)
        for kill in range(50):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            shutil.copytree(self.folder / "old", self.folder / "out")
            # Most kills aim at the short time in which files are replaced.
            step = "loading" if kill % 5 == 0 else "writing"
            if step == "writing":
                shutil.copytree(self.folder / "new/.probekiln/work", self.folder / "out/.probekiln/work",
                                dirs_exist_ok=True)
            process = self.start()
            self.assertIn(step + "\n", iter(process.stderr.readline, ""))
            time.sleep(chance.random() * (1.5 * steps[step] if step == "writing" else sum(steps.values())))
            process.kill()
            process.wait()
            self.assertIn(self.identity("out"), either)
            if kill % 4 == 0:
                self.bake("-o", "out")
                self.assertTrue(self.files("out") == self.files("new"))

    def test_a_killed_bake_resumes(self):
        self.write_lit_room(resolution=128)
        process = self.start()
        self.assertIn("reflections\n", iter(process.stderr.readline, ""))
        process.kill()
        process.wait()
        report = self.bake("-o", "out")
        self.assertLess(report["traced_parts"], report["parts"])
        self.assertFalse({"visibility", "grids"} & set(report["step_seconds"]))
        self.bake("-o", "clean")
        self.assertTrue(self.files("out") == self.files("clean"))

    def test_bakes_that_race_leave_one_of_them(self):
        wanted = []
        for seed in "012":
            self.bake("-o", seed, "--seed", seed)
            wanted.append(self.files(seed))
        for process in [self.start("--seed", seed, "--cache-dir", "cache" + seed) for seed in "012"]:
            errors = process.communicate()[1]
            self.assertTrue(process.returncode == 0 or "another bake" in errors, errors)
        self.assertTrue(self.files("out") in wanted)

    def test_a_disk_that_fills_at_any_point_keeps_the_old_bake(self):
        (self.folder / "disk").mkdir()
        mount = "mount -t tmpfs -o size=$1 none disk"
        if subprocess.run(["unshare", "-rm", "sh", "-c", mount, "sh", "1M"], cwd=self.folder).returncode != 0:
            self.skipTest("this system cannot mount a small disk")
        self.bake("-o", "new", "--seed", 1, "--cache-dir", "cache")
        script = f"""{mount}; shift; mkdir disk/out; cp old/*.* disk/out
            "$0" bake room.json -o disk/out --seed 1 --json "$@"; rm -rf out; cp -r disk/out out"""
        pages = sum(-(-len(data) // 4096) for data in self.files("old").values())
        statuses = set()
        for spare, flags in [(5, []), *((spare, ["--cache-dir", "cache"]) for spare in range(0, 2 * pages, 2))]:
            done = self.call("-rm", "sh", "-c", script, PROBEKILN, 4096 * (pages + spare), *flags, program="unshare")
            level = json.loads(done.stdout)["levels"][0]
            statuses.add(level["status"])
            self.assertIn("No space left", level.get("message", "No space left"))
            self.assertTrue(self.files("out") == self.files("old" if level["status"] == "failed" else "new"))
        self.assertEqual(statuses, {"failed", "baked"})
