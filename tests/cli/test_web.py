"""The npm package, as it is packed, in headless Chromium."""
import itertools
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

from door_levels import LIDDED, lidded_box, skylight_at
from harness import AXES, HERE, MARKER, Case
from test_lit_gltf import QUICK, WALL, open_share, yard

ROOT = HERE.parents[1]
TOOLS = ROOT / "web/node_modules"
GRID = {"name": "main", "origin": [-1.7, -1.3, -1.3], "spacing": 0.5, "counts": [8, 6, 6]}
# Both faces of a wall of one sheet, and the air.
PLACES = [([0.999, 0.2, 0.3], [-1, 0, 0]), ([1.001, 0.2, 0.3], [1, 0, 0]), ([0.3, -0.2, -0.4], [0.48, 0.6, -0.64])]
# A page of tests/cli/web, and the backend that it must draw with.
RENDERERS = [("three", "webgl"), ("three_webgpu", "webgpu"), ("babylon", "webgl"), ("babylon", "webgpu")]
FALLBACK = ("three_webgpu", "webgl")
TWO_ROOMS = ROOT.parent / "shared/reference/two-rooms"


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
        cls.run_tool(TOOLS / ".bin/esbuild", *{f"pages/{page}.js" for page, _ in RENDERERS}, "--bundle",
                     "--format=esm", "--outdir=bundles", "--log-level=error")

    @classmethod
    def run_tool(cls, *command):
        subprocess.run(command, cwd=cls.project, check=True, stdout=subprocess.DEVNULL)

    def browse(self, page, script, *more):
        said = json.loads(self.call(HERE / "browse.mjs", self.folder / page, script, *more, program="node").stdout)
        self.assertEqual([text for text in said["problems"] if not re.search("GPU stall|ERR_FAILED", text)], [])
        return said.get("found")

    def in_engine(self, engine, script, backend="webgl", hand=""):
        shutil.copy(self.project / f"bundles/{engine}.js", self.folder)
        self.write("page.html", f'<title>{backend} {hand}</title><script type="module" src="{engine}.js"></script>')
        used, found = self.browse("page.html", f"""const page = await drawn;
            return [page.backend, await (async () => {{{script}}})()]""")
        self.assertEqual(used, backend)
        return found

    def look_at_balls(self, engine, balls, *options):
        return self.in_engine(engine, f"""const light = await page.loadBake('room.probes'), pixels = [];
            for (const ball of {json.dumps(balls)}) pixels.push(await page.lookAtBall(light, ball));
            return pixels""", *options)

    def bake_room(self, **settings):
        self.write_room(marker=True, resolution=64, grids=[GRID], error=0.05, **settings)
        self.bake()

    def assert_balls_agree_with_query(self, engine, kinds, *options):
        ways = [*AXES.tolist(), (MARKER / np.linalg.norm(MARKER)).tolist()]
        balls = [{"position": at, "normal": way, "kind": kind} for at, way in PLACES for kind in kinds]
        balls += [{"position": [0, 0, 0], "normal": way, "kind": "mirror"} for way in ways]
        least_roughness = 0 if engine == "babylon" else 0.0525
        answers = self.query("room.probes", *(" ".join(map(str, [*ball["position"], *ball["normal"], least_roughness]))
                                              for ball in balls))
        for ball, pixel, answer in zip(balls, self.look_at_balls(engine, balls, *options), answers):
            with self.subTest(ball, options=options):
                matte = np.divide(answer["irradiance"], np.pi)
                self.assert_near(pixel, answer["radiance"] if ball["kind"] == "mirror" else matte, 0.03)

    def test_three_agrees_with_query(self):
        self.bake_room()
        self.assert_balls_agree_with_query("three", ["matte", "lambert", "instanced", "skinned"])

    def test_threes_webgpu_renderer_agrees_with_query_on_either_backend(self):
        self.bake_room()
        for backend in "webgpu", "webgl":
            self.assert_balls_agree_with_query("three_webgpu", ["matte", "lambert", "instanced", "skinned"], backend)

    def test_babylon_agrees_with_query_with_either_hand(self):
        self.bake_room()
        for options in ("webgl", "left-handed"), ("webgl", "right-handed"), ("webgpu", "left-handed"):
            self.assert_balls_agree_with_query("babylon", ["matte"], *options)

    def test_materials_light_groups_lamps_and_disposal(self):
        self.bake_room(sky={"color": [1, 1, 1], "group": "day"})
        # Under a white sky each shows its albedo. A clear coat over black reflects 4%.
        albedos = {"matte": 1, "plastic": 1, "roughMetal": 1, "greyMirror": 0.5, "coated": 0.04}
        for engine, backend in RENDERERS:
            with self.subTest(engine, backend=backend):
                *plain, tinted, cpu, with_lamp, lamp = self.in_engine(engine, f"""
                    const light = await page.loadBake('room.probes/'), found = [];
                    const ball = {{position: [0, 9, 0], normal: [0, 1, 0]}};
                    for (const kind of {list(albedos)}) found.push(await page.lookAtBall(light, {{...ball, kind}}));
                    light.tint('day', [2, 0.5, 0]);
                    const cpu = light.irradiance(ball.position, ball.normal);
                    found.push(await page.lookAtBall(light, ball), cpu);
                    page.addLamp(Math.PI);
                    found.push(await page.lookAtBall(light, ball));
                    light.dispose();
                    return [...found, await page.lookAtBall({{apply() {{}}}}, ball)]""", backend)
                for pixel, albedo in zip(plain, albedos.values()):
                    self.assert_near(pixel, [albedo] * 3, 0.03)
                self.assert_near([plain[0], tinted, np.divide(cpu, np.pi), with_lamp, lamp],
                                 [[1, 1, 1], [2, 0.5, 0], [2, 0.5, 0], [3, 1.5, 1], [1, 1, 1]], 0.02)

    def test_a_shader_hook_works_whether_it_is_set_before_or_after(self):
        self.bake_room()
        found = self.in_engine("three", """
            const light = await page.loadBake('room.probes'), ball = {position: [0, 9, 0], normal: [0, 1, 0]};
            const scale = (shader, by) => shader.fragmentShader = shader.fragmentShader.replace(
                '#include <opaque_fragment>', `outgoingLight *= ${by};\\n$&`);
            const {matte} = page.materials;
            matte.onBeforeCompile = (shader) => scale(shader, '2.0');
            const before = await page.lookAtBall(light, ball), found = matte.onBeforeCompile;
            matte.onBeforeCompile = (shader, renderer) => (found(shader, renderer), scale(shader, '3.0'));
            matte.needsUpdate = true;
            return [before, await page.lookAtBall(light, ball)]""")
        self.assert_near(found, [[2] * 3, [6] * 3], 0.02)

    def test_a_games_nodes_work_and_a_bake_replaces_an_environment_or_another_bake(self):
        self.bake_room(sky={"color": [1, 1, 1], "group": "day"})
        found = self.in_engine("three_webgpu", """
            const {THREE, materials} = page, {vec3, output, positionLocal} = THREE.TSL;
            const first = await page.loadBake('room.probes'), second = await page.loadBake('room.probes');
            const ball = {position: [0, 9, 0], normal: [0, 1, 0], kind: 'nodes'};
            materials.nodes = new THREE.MeshPhysicalNodeMaterial({specularIntensity: 0, envNode: vec3(7)});
            Object.assign(materials.nodes, {colorNode: vec3(1, 0.5, 0.25), positionNode: positionLocal.mul(0.5)});
            const found = [await page.lookAtBall(first, ball)];
            Object.assign(materials.nodes, {outputNode: output.mul(2), needsUpdate: true});
            second.tint('day', 3);
            found.push(await page.lookAtBall(second, ball));
            first.dispose();
            found.push(await page.lookAtBall({apply() {}}, ball));
            second.dispose();
            return [...found, await page.lookAtBall({apply() {}}, ball)]""", "webgpu")
        for pixel, gain in zip(found, [1, 6, 6, 14]):
            self.assert_near(pixel, np.multiply([1, 0.5, 0.25], gain), 0.02)

    def test_cubes_are_swapped_in_when_there_are_more_than_slots(self):
        places = list(itertools.product([-0.6, -0.1, 0.4], [-0.6, 0, 0.6], [-0.6, 0.5]))
        self.write_room(marker=True, resolution=64, error=0.3, grids=[], reflections=[
            {"name": f"p{i}", "position": at, "radius": 0.1, "margin": 0.01} for i, at in enumerate(places)])
        self.bake()
        ways = (MARKER - places) / np.linalg.norm(MARKER - places, axis=1, keepdims=True)
        balls = [{"position": at, "normal": way, "kind": "mirror"} for at, way in zip(places, ways.tolist())]
        for engine, backend in RENDERERS:
            with self.subTest(engine, backend=backend):
                # A slot fades out and in by a quarter a frame at most, and by the clock.
                found = self.in_engine(engine, f"""
                    const light = await page.loadBake('room.probes'), pixels = [];
                    let now = 0;
                    performance.now = () => now += 1000;
                    for (const ball of {json.dumps(balls)}) {{
                        for (let frame = 0; frame < 9; ++frame) await page.lookAtBall(light, ball);
                        pixels.push(await page.lookAtBall(light, ball));
                    }}
                    return pixels""", backend)
                # Only a probe's own cube has the white marker in that direction. Each wall lacks a colour.
                self.assertGreater(np.min(found), 0.8, found)

    def test_lightmaps_go_on_the_original_level_and_follow_their_group(self):
        # Four nodes of one mesh, which Babylon.js loads as instances.
        level = yard()
        level["nodes"] += [{"name": "small crate", "mesh": 1, "translation": [0, 0, 0.25], "scale": [0.5] * 3},
                           {"name": "loose crate", "mesh": 1, "translation": [0, 0, -3]}]
        level["scenes"][0]["nodes"] += [3, 4]
        self.write("yard.gltf", level)
        nodes = ["*", {"match": "other crate", "lighting": "vertices"}, {"match": "loose crate", "lighting": "none"}]
        self.write("yard.json", {"scene": "yard.gltf", "sky": {"color": [1, 1, 1], "group": "day"}, "grids": [],
                                 "reflections": [], "lightmaps": {"nodes": nodes}})
        self.call("bake", "yard.json", "--lightmaps", *QUICK[:4], "--resolution", 8)
        walls = [WALL, [2, 0.45, 0.45], [0, 0.25, 0.5], [0, 0.2, -2.5]]
        # The sky alone lights what has no lightmap, and gives 1.
        shares = [*(open_share(at, AXES[4]) for at in walls[:3]), 1]
        for engine, backend in *RENDERERS, FALLBACK:
            with self.subTest(engine, backend=backend):
                found = self.in_engine(engine, f"""
                    const light = await page.loadBake('yard.probes');
                    light.applyLightmaps(await page.loadLevel('yard.gltf'));
                    const found = [[], []];
                    for (const pixels of found) {{
                        for (const at of {walls}) pixels.push(await page.look(at, [0, 0, 1]));
                        light.tint('day', 3);
                    }}
                    return found""", backend)
                for pixel, share in zip(found[0], shares):
                    self.assert_near(pixel, [share] * 3, 0.08)
                self.assert_near(found[1], np.multiply(found[0], 3), 0.01)

    def test_a_door_opens_in_lightmaps_and_probes_and_a_lamp_takes_its_shadowmask(self):
        self.write("box.gltf", lidded_box())
        self.write("box.json", LIDDED)
        self.call("bake", "box.json")
        for engine, backend in *RENDERERS, FALLBACK:
            with self.subTest(engine, backend=backend):
                (shut, opened), mask = self.in_engine(engine, """
                    const light = await page.loadBake('box.probes'), up = [0, 1, 0], found = [], mask = [];
                    page.addBulb([0, 3, 0], 9);
                    const ball = (opening) => (light.open('lid', opening),
                                               page.lookAtBall(light, {position: [0, 0.42, 0], normal: up}));
                    const balls = [await ball(0), await ball(1)];
                    const level = await page.loadLevel('box.gltf');
                    level.scene?.traverse(({geometry}) => geometry?.computeVertexNormals());
                    light.applyLightmaps(level);
                    for (const opening of [0, 1]) {
                        light.open('lid', opening);
                        found.push([await page.look([0, 0, 0], up), await page.look([0.85, -0.015, 0], up),
                                    balls[opening]].map(([red]) => red * Math.PI));
                        mask.push(light.shadow(light.maskedLamps[0], [0, 0.2, 0]));
                    }
                    return [found, mask]""", backend)
                self.assertEqual(mask, [0, 1])
                self.assertLess(max(shut), 0.01)
                self.assert_near(opened[0], skylight_at(0) + 1, 0.07)
                self.assertLess(opened[1], 0.5)
                self.assert_near(opened[2], skylight_at(0.42) + 9 / 2.58 ** 2, 0.06)

    @unittest.skipUnless(TWO_ROOMS.exists(), "there is no ../shared/reference")
    def test_no_light_leaks_into_a_sealed_room(self):
        shutil.copy(TWO_ROOMS / "scene.gltf", self.folder)
        shutil.copy(TWO_ROOMS / "bake.json", self.folder)
        self.call("bake", "bake.json", "-o", "rooms.probes")
        points = json.loads((TWO_ROOMS / "points.json").read_text())
        self.write("points.json", [points["lit"][::7], points["dark"][::7]])
        for engine, backend in RENDERERS:
            with self.subTest(engine, backend=backend):
                lit, dark = (np.pi * np.mean(room, axis=1) for room in self.in_engine(engine, """
                    await page.loadLevel('scene.gltf');
                    (await page.loadBake('rooms.probes')).apply(page.scene);
                    const rooms = await (await fetch('points.json')).json();
                    for (const room of rooms) {
                        for (const [i, at] of room.entries()) room[i] = await page.look(at.slice(0, 3), at.slice(3));
                    }
                    return rooms""", backend))
                self.assertLessEqual(dark.mean(), 0.01 * lit.mean())
                self.assertLessEqual(np.percentile(dark, 99), 0.05 * lit.mean())
                self.assertGreaterEqual(np.percentile(lit, 1), 0.3 * np.median(lit))
                self.assertTrue(1.4 <= lit.mean() <= 3.2, lit.mean())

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
