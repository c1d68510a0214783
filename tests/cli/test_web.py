"""The npm package, as it is packed, in headless Chromium."""
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

import numpy as np
import OpenImageIO as oiio

from harness import AXES, HERE, MARKER, Case
from test_lit_gltf import QUICK, WALL, open_share, yard

ROOT = HERE.parents[1]
TOOLS = ROOT / "web/node_modules"
GRID = {"name": "main", "origin": [-1.7, -1.3, -1.3], "spacing": 0.5, "counts": [8, 6, 6]}
# Both faces of a wall of one sheet, and the air.
PLACES = [([0.999, 0.2, 0.3], [-1, 0, 0]), ([1.001, 0.2, 0.3], [1, 0, 0]), ([0.3, -0.2, -0.4], [0.48, 0.6, -0.64])]


@unittest.skipUnless(os.path.exists("/usr/bin/chromium") and TOOLS.exists(), "run scripts/packages test browser web")
class Web(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.project = pathlib.Path(folder.name)
        (cls.project / "package.json").write_text('{"type": "module"}')
        cls.run_tool("npm", "pack", "--silent", ROOT / "web")
        cls.run_tool("npm", "install", "--offline", "--no-audit", "--silent", *cls.project.glob("*.tgz"))
        for name in "three", "@babylonjs":
            (cls.project / "node_modules" / name).symlink_to(TOOLS / name)
        shutil.copytree(HERE / "web", cls.project / "pages")
        cls.run_tool(TOOLS / ".bin/esbuild", "pages/three.js", "pages/babylon.js", "--bundle", "--format=esm",
                     "--outdir=bundles", "--log-level=error")

    @classmethod
    def run_tool(cls, *command):
        subprocess.run(command, cwd=cls.project, check=True, stdout=subprocess.DEVNULL)

    def browse(self, page, script, *more):
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / page, script, *more, program="node").stdout)
        self.assertEqual([text for text in said["problems"] if not re.search("GPU stall|ERR_FAILED", text)], [])
        return said.get("found")

    def in_engine(self, engine, script, title=""):
        shutil.copy(self.project / f"bundles/{engine}.js", self.folder)
        self.write("page.html", f'<title>{title}</title><script type="module" src="{engine}.js"></script>')
        return self.browse("page.html", "const page = await drawn;" + script)

    def look_at_balls(self, engine, balls, title=""):
        return self.in_engine(engine, f"""const light = await page.loadBake('room.probes'), pixels = [];
            for (const ball of {json.dumps(balls)}) pixels.push(await page.lookAtBall(light, ball));
            return pixels""", title)

    def bake_room(self, **settings):
        self.write_room(marker=True, resolution=64, grids=[GRID], error=0.05, **settings)
        self.bake()

    def assert_balls_agree_with_query(self, engine, kinds, title=""):
        ways = [*AXES.tolist(), (MARKER / np.linalg.norm(MARKER)).tolist()]
        balls = [{"position": at, "normal": way, "kind": kind} for at, way in PLACES for kind in kinds]
        balls += [{"position": [0, 0, 0], "normal": way, "kind": "mirror"} for way in ways]
        least_roughness = 0.0525 if engine == "three" else 0
        answers = self.query("room.probes", *(" ".join(map(str, [*ball["position"], *ball["normal"], least_roughness]))
                                              for ball in balls))
        for ball, pixel, answer in zip(balls, self.look_at_balls(engine, balls, title), answers):
            with self.subTest(ball):
                matte = np.divide(answer["irradiance"], np.pi)
                self.assert_near(pixel, answer["radiance"] if ball["kind"] == "mirror" else matte, 0.03)

    def test_three_agrees_with_query(self):
        self.bake_room()
        self.assert_balls_agree_with_query("three", ["matte", "lambert", "instanced", "skinned"])

    def test_babylon_agrees_with_query_with_either_hand(self):
        self.bake_room()
        for hand in "left-handed", "right-handed":
            self.assert_balls_agree_with_query("babylon", ["matte"], hand)

    def test_light_groups_lamps_and_disposal(self):
        self.bake_room(sky={"color": [1, 1, 1], "group": "day"})
        for engine in "three", "babylon":
            plain, tinted, cpu, with_lamp, lamp = self.in_engine(engine, """
                const light = await page.loadBake('room.probes/'), ball = {position: [0, 9, 0], normal: [0, 1, 0]};
                const found = [await page.lookAtBall(light, ball)];
                light.tint('day', [2, 0.5, 0]);
                const cpu = light.irradiance(ball.position, ball.normal);
                found.push(await page.lookAtBall(light, ball), cpu);
                page.addLamp(Math.PI);
                found.push(await page.lookAtBall(light, ball));
                light.dispose();
                return [...found, await page.lookAtBall({apply() {}}, ball)]""")
            self.assert_near([plain, tinted, np.divide(cpu, np.pi), with_lamp, lamp],
                             [[1, 1, 1], [2, 0.5, 0], [2, 0.5, 0], [3, 1.5, 1], [1, 1, 1]], 0.02)

    def test_a_shader_hook_works_whether_it_is_set_before_or_after(self):
        self.bake_room()
        found = self.in_engine("three", """
            const light = await page.loadBake('room.probes'), ball = {position: [0, 9, 0], normal: [0, 1, 0]};
            const scale = (shader, by) => shader.fragmentShader = shader.fragmentShader.replace(
                '#include <opaque_fragment>', `outgoingLight *= ${by};\\n$&`);
            page.matte.onBeforeCompile = (shader) => scale(shader, '2.0');
            const before = page.lookAtBall(light, ball), found = page.matte.onBeforeCompile;
            page.matte.onBeforeCompile = (shader, renderer) => (found(shader, renderer), scale(shader, '3.0'));
            page.matte.needsUpdate = true;
            return [before, page.lookAtBall(light, ball)]""")
        self.assert_near(found, [[2] * 3, [6] * 3], 0.02)

    def test_lightmaps_go_on_the_original_level_and_follow_their_group(self):
        self.write("yard.gltf", yard())
        self.write("yard.json", {"scene": "yard.gltf", "sky": {"color": [1, 1, 1], "group": "day"}, "grids": [],
                                 "lightmaps": {"nodes": ["*", {"match": "other crate", "lighting": "vertices"}]}})
        self.call("bake", "yard.json", "--lightmaps", *QUICK[:4], "--resolution", 8)
        found = self.in_engine("three", f"""
            const light = await page.loadBake('yard.probes');
            const level = await new page.GLTFLoader().loadAsync('yard.gltf');
            level.scene.traverse((mesh) => mesh.isMesh && (mesh.material = page.matte));
            page.matte.side = page.THREE.DoubleSide;
            light.applyLightmaps(level);
            page.scene.add(level.scene);
            const look = () => [page.look({WALL}, [0, 0, 1]), page.look([2, 0.45, 0.45], [0, 0, 1])];
            const plain = look();
            light.tint('day', 3);
            return [plain, look()]""")
        # The sky alone, which lights what has no lightmap, would give 1.
        shares = np.outer([open_share(WALL, AXES[4]), open_share([2, 0.45, 0.45], AXES[4])], np.ones(3))
        self.assert_near(found[0], shares, 0.08)
        self.assert_near(found[1], np.multiply(found[0], 3), 0.01)

    def test_a_missing_or_damaged_file_is_named(self):
        self.write_room()
        self.bake()
        for name in "missing", "damaged":
            shutil.copytree(self.folder / "room.probes", self.folder / name)
        (self.folder / "missing/room.ktx2").unlink()
        (self.folder / "damaged/main.sh9").write_bytes(self.files("damaged")["main.sh9"][:-1] + b"\x55")
        found = self.in_engine("three", """return Promise.all(['missing', 'damaged', 'nowhere'].map(
            (folder) => page.loadBake(folder).catch((error) => error.message)))""")
        for message, start in zip(found, ["missing/room.ktx2: ", "damaged/main.sh9: the file is damaged",
                                          "nowhere/probes.index: "]):
            self.assertTrue(message.startswith(start), message)

    def test_the_manuals_example_runs_in_a_vite_project(self):
        self.write_room(resolution=16)
        level = json.loads((self.folder / "room.gltf").read_text())
        for material in level["materials"]:
            material.update(emissiveFactor=[0, 0, 0], pbrMetallicRoughness={"metallicFactor": 0})
        self.write("level.gltf", level)
        self.call("bake", "room.json", "-o", "level.probes")
        example = re.search("```js\n(.*?)```", (ROOT / "docs/web.md").read_text(), re.DOTALL)[1]
        (self.project / "main.js").write_text(example + "dispatchEvent(new CustomEvent('drawn', {detail: renderer}));")
        (self.project / "index.html").write_text('<body><script type="module" src="main.js"></script>')
        self.run_tool(TOOLS / ".bin/vite", "build", "--target=es2022", "--logLevel=error", "--outDir", self.folder)
        # Without a GPU, a loop that goes on drawing can hold the screenshot up until it times out.
        two_frames = """const renderer = await drawn;
            for (const _ of 'ab') await new Promise(requestAnimationFrame);
            renderer.setAnimationLoop(null)"""
        self.browse("index.html", two_frames, "a.png")
        # The far wall, lit by the others.
        red, green, blue = oiio.ImageBuf(str(self.folder / "a.png")).get_pixels()[360, 640, :3]
        answer, = self.query("level.probes", "0 0 -1 0 0 1")
        self.assert_near(np.array([red, green, blue]) ** 2.2, np.divide(answer["irradiance"], np.pi), 0.08)
