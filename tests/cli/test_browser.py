"""The report, in headless Chromium."""
import json
import os
import shutil
import unittest

from harness import HERE, Case, probe_at


@unittest.skipUnless(os.path.exists("/usr/bin/chromium") and (HERE / "node_modules/playwright-core").exists(),
                     "run scripts/packages test browser")
class Browser(Case):
    def browse(self, page, script):
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / page, script, program="node").stdout)
        self.assertEqual([problem for problem in said["problems"] if "GPU stall" not in problem], [])
        return said

    def test_the_report_stands_alone_shows_everything_and_keeps_names_as_text(self):
        name, tag = "a&amp;'b' é", '<img src=x onerror="document.title=1">'
        grid = {"name": "main", "origin": [-1, 0, 0], "spacing": 0.5, "counts": [5, 2, 2]}
        self.write_lit_room(resolution=16, reflections=[probe_at(name, 0)], grids=[grid], lightmaps=True)
        level = json.loads((self.folder / "room.gltf").read_text())
        level["nodes"][0]["name"] = tag
        self.write("room.gltf", level)
        moved = self.bake("-o", "<b>.probes")["grids"][0]["moved"]
        self.call("report", "<b>.probes/")
        script = """return {text: document.body.innerText, title: document.title,
            broken: [...document.images].filter((image) => !image.naturalWidth).length, images: document.images.length,
            tags: document.querySelectorAll('b, script, [onerror]').length,
            plans: document.querySelectorAll('svg image').length,
            volumes: document.querySelectorAll('svg .probe, svg .grid').length}"""
        said = self.browse("<b>.report.html", script)
        page = said["found"]
        self.assertEqual((len(said["requests"]), page["broken"], page["tags"], page["title"]), (1, 0, 0, "<b>.probes"))
        # Two levels of two cubes, and two layers of the grid.
        self.assertEqual((page["images"], page["plans"], page["volumes"]), (6, 1, 2))
        self.assertGreater(moved, 0)
        for words in (name, tag, "lightmap-uvs-missing", "Roughness 1.00", f"20\t{moved}\t", "main.sh9"):
            self.assertIn(words, page["text"])

        shutil.rmtree(self.folder / "<b>.probes/.probekiln")
        self.call("report", "<b>.probes", "-o", "bare.html")
        self.assertIn("cache is not here", self.browse("bare.html", script)["found"]["text"])
