"""The report and the three.js adapter, in headless Chromium."""
import json
import os
import shutil
import unittest

import numpy as np

from harness import AXES, HERE, WALLS, Case, probe_at

# Looks at the middle of each ball from each side, in linear light.
LOOK_AT_BALLS = """
const {THREE, renderer, scene} = await drawn;
const target = new THREE.WebGLRenderTarget(1, 1, {type: THREE.FloatType}), texel = new Float32Array(4);
renderer.setRenderTarget(target);
return scene.children.filter((child) => child.isMesh).map((ball) => %s.map((axis) => {
  const radius = ball.geometry.parameters.radius, way = new THREE.Vector3(...axis).multiplyScalar(radius);
  const camera = new THREE.PerspectiveCamera(1, 1, radius / 20, radius);
  camera.position.copy(ball.position).addScaledVector(way, 1.2);
  camera.lookAt(ball.position);
  renderer.render(scene, camera);
  renderer.readRenderTargetPixels(target, 0, 0, 1, 1, texel);
  return {position: way.add(ball.position).toArray(), light: [...texel].slice(0, 3)};
}));
""" % AXES.tolist()


@unittest.skipUnless(os.path.exists("/usr/bin/chromium") and (HERE / "node_modules/playwright-core").exists(),
                     "run scripts/packages test browser")
class Browser(Case):
    def browse(self, page, script):
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / page, script, program="node").stdout)
        self.assertEqual([problem for problem in said["problems"] if "GPU stall" not in problem], [])
        return said

    def test_three_mirrors_each_wall_on_its_side_and_lights_a_matte_ball_as_query_does(self):
        self.write_room(resolution=32,
                        grids=[{"name": "main", "origin": [-0.6] * 3, "spacing": 0.06, "counts": [21] * 3}],
                        error=0.05)
        self.bake()
        self.call("export", "room.probes", "--for", "three")
        mirror, matte = self.browse("room.three/index.html", LOOK_AT_BALLS)["found"]
        self.assert_near([seen["light"] for seen in mirror], WALLS, 0.03)
        for axis, seen in zip(AXES, matte):
            answer, = self.query("room.probes", " ".join(map(str, [*seen["position"], *axis])))
            self.assert_near(seen["light"], np.array(answer["irradiance"]) * 0.5 / np.pi, 0.05)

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
