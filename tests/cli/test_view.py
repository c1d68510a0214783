"""probekiln view: its server, and its page in headless Chromium."""
import base64
import http.client
import json
import os
import pathlib
import shutil
import signal
import subprocess
import time
import unittest
import urllib.parse
from typing import Any, Callable, Optional, Sequence

import numpy as np
import OpenImageIO as oiio

from door_levels import lamp_in, row_of_rooms
from harness import HERE, PROBEKILN, WALLS, Case
from test_defaults import X, Y, Z, box, matte
from test_lit_gltf import QUICK, WALL, open_share, yard
from test_scenery import level_with

WIDTH, HEIGHT = 320, 160
GRID = {"name": "main", "origin": [-1.7, -1.3, -1.3], "spacing": 0.5, "counts": [8, 6, 6]}
MARKUP, GROUP = "<img src=x onerror=alert(1)>", "day &amp; night"


def wait_for(find: Callable[[], Any]) -> Any:
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.05)
    raise TimeoutError


class Viewing(Case):
    def view(self, *arguments: Any, **options: Any) -> subprocess.Popen[str]:
        server = subprocess.Popen([PROBEKILN, "view", *map(str, arguments)], cwd=self.folder, encoding="utf-8",
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.enterContext(server)
        self.addCleanup(server.kill)
        self.address = server.stdout.readline().strip()
        self.assertRegex(self.address, r"\Ahttp://127\.0\.0\.1:\d+/\Z")
        self.port = urllib.parse.urlsplit(self.address).port
        return server


class Serving(Viewing):
    def ask(self, path: str, method: str = "GET", **headers: str) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()

    def state(self) -> dict[str, str]:
        return json.loads(self.ask("/state")[1])

    def served(self, name: str) -> bytes:
        status, body = self.ask(f"/{self.state()['id']}/{urllib.parse.quote(name)}")
        self.assertEqual(status, 200, name)
        return body

    def shown(self, *arguments: Any) -> dict[str, Any]:
        self.view(*arguments, "--no-open")
        return json.loads(self.served("snapshot.json"))

    def test_it_serves_the_page_and_the_bake_to_this_machine_and_nothing_else(self) -> None:
        self.write_lit_room(grids=[{**GRID, "name": "100% é+#", "counts": [2, 1, 1]}])
        self.bake()
        self.view("room.probes", "--no-open")
        status, page = self.ask("/")
        self.assertEqual(status, 200)
        self.assertIn((HERE.parents[1] / "web/node_modules/three/LICENSE").read_bytes(), page)
        files = self.files("room.probes")
        for name in "probes.index", "a.ktx2", next(name for name in files if name.endswith(".sh9")):
            self.assertEqual(self.served(f"bake/{name}"), files[name])

        folder = f"/{self.state()['id']}"
        for path in ("/room.gltf", "/room.probes/probes.index", "/0/bake/probes.index", f"{folder}/bake/",
                     f"{folder}/bake/../../room.json", f"{folder}/bake/%2e%2e/room.json",
                     f"{folder}/bake/.probekiln/last-bake.pkcache", f"{folder}/{self.folder}/room.json"):
            self.assertEqual(self.ask(path), (404, b""), path)
        for host in "other.test", f"127.0.0.1.other.test:{self.port}", f"other.test:{self.port}", "":
            self.assertEqual(self.ask("/state", Host=host), (403, b""), host)
        self.assertEqual(self.ask("/state", Host="localhost:9000")[0], 200)
        self.assertEqual(self.ask("/state", "DELETE")[0], 405)
        self.assertEqual(self.ask("/", Range="bytes=99999999-")[0], 416)
        sockets = [line.split() for table in pathlib.Path("/proc/net").glob("tcp*")
                   for line in table.read_text().splitlines()]
        listening = [local for _, local, _, state, *_ in sockets
                     if state == "0A" and local.endswith(f":{self.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.port:04X}"])

    def test_it_opens_a_browser_keeps_its_port_and_stops_on_ctrl_c(self) -> None:
        self.write_lit_room()
        self.bake()
        self.write("xdg-open", '#!/bin/sh\necho "$@" >>opened\n')
        (self.folder / "xdg-open").chmod(0o755)
        own_browser = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}
        server, first = self.view("room.probes", "--quiet", env=own_browser), self.address
        wait_for(lambda: (self.folder / "opened").exists() and (self.folder / "opened").read_text())
        self.assert_fails(["view", "room.probes", "--no-open", "--port", self.port], f"port {self.port}", "--port")
        self.state()
        server.send_signal(signal.SIGINT)
        self.assertEqual((server.communicate(), server.returncode), (("", ""), 130))
        self.view("room.probes", "--no-open", "--port", self.port, env=own_browser)
        self.state()
        self.assertEqual((self.address, (self.folder / "opened").read_text()), (first, first + "\n"))

    def test_what_cannot_be_shown_is_refused(self) -> None:
        self.write_lit_room()
        self.assert_fails(["view", "--no-open", "hall.glb"], "hall.glb", "no such file")
        self.assert_fails(["view", "--no-open", "room.gltf"], "room.probes", "bake the level first")
        self.assert_fails(["view", "--no-open", "."], "no bake")
        self.assert_fails(["view", "--no-open", ".", "--bake", "."], "--bake", code=2)
        self.bake("--format", "exr")
        self.assert_fails(["view", "--no-open", "room.probes"], "ktx2")
        self.write("room.probes/main.sh9", "")
        self.assert_fails(["view", "--no-open", "room.probes"], "main.sh9", "damaged")

    def test_it_never_serves_half_of_a_bake(self) -> None:
        self.write_lit_room()
        self.bake()
        self.bake("--seed", 1, "-o", "next")
        old, new = self.files("room.probes"), self.files("next")
        self.assertNotEqual(old["main.sh9"], new["main.sh9"])
        self.view("room.probes", "--no-open")
        first = self.state()["id"]
        index = self.folder / "room.probes/probes.index"

        # As when a bake is being copied in, the index first.
        index.write_bytes(new["probes.index"])
        self.assertIn("damaged", wait_for(lambda: self.state()["problem"]))
        for name in "probes.index", "main.sh9":
            self.assertEqual(self.served(f"bake/{name}"), old[name])

        # As when a bake is killed just after its commit. The index has each file's name, size and checksum.
        for name in new.keys() - {"probes.index"}:
            entry = name.encode() + b"\0" + len(new[name]).to_bytes(8, "little")
            checksum = int.from_bytes(new["probes.index"].partition(entry)[2][:8], "little")
            (self.folder / f"room.probes/{name}.{checksum:016x}.staged").write_bytes(new[name])
        index.write_bytes(new["probes.index"])
        wait_for(lambda: not self.state()["problem"])
        for name in "probes.index", "main.sh9", "a.ktx2":
            self.assertEqual(self.served(f"bake/{name}"), new[name])
        self.assertEqual(self.ask(f"/{first}/bake/main.sh9")[0], 404)

    def test_it_finds_the_level_that_was_baked(self) -> None:
        self.write_lit_room(materials=[{"match": "*", "color": [0.25, 0.5, 0.75]}])
        (self.folder / "old").mkdir()
        for name in "room.json", "room.gltf":
            (self.folder / name).rename(self.folder / "old" / name)
        self.call("bake", "old/room.json")

        def assert_shows_edited_level(arguments: Sequence[str], *words: str) -> None:
            shown = self.shown(*arguments)
            self.assertEqual(shown["materials"][0]["color"], [0.25, 0.5, 0.75])
            self.assertEqual(len(shown["notes"]), len(words))
            for note, word in zip(shown["notes"], words):
                self.assertIn(word, note)

        for name in "room.probes/", "room.probes/probes.index", "room.json", "room.gltf":
            assert_shows_edited_level([f"old/{name}"])
        self.write("old/room.gltf", (self.folder / "old/room.gltf").read_text() + " ")
        assert_shows_edited_level(["old/room.probes"], "changed since")
        (self.folder / "old").rename(self.folder / "new")
        assert_shows_edited_level(["new/room.probes"], "no record of room.json")
        shutil.move(self.folder / "new/room.probes", self.folder / "apart")
        assert_shows_edited_level(["new/room.json", "--bake", "apart"], "no record of room.json")
        self.assertIn("old/room.json has moved or gone", self.shown("apart")["notes"][0])

        (self.folder / "new/room.gltf").rename(self.folder / "away")
        self.assertIn("room.gltf", self.shown("new/room.json", "--bake", "apart")["notes"][0])
        first = self.state()["id"]
        (self.folder / "away").rename(self.folder / "new/room.gltf")
        wait_for(lambda: self.state()["id"] != first)
        self.assertTrue(json.loads(self.served("snapshot.json"))["materials"])


@unittest.skipUnless(os.path.exists("/usr/bin/chromium") and (HERE / "node_modules").exists(),
                     "run scripts/packages test browser")
class Walking(Viewing):
    @classmethod
    def setUpClass(cls) -> None:
        cls.driver = cls.enterClassContext(subprocess.Popen(
            ["node", HERE / "drive_view.mjs", str(WIDTH), str(HEIGHT)], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            encoding="utf-8"))

    def do(self, script: str) -> Any:
        print(json.dumps(script), file=self.driver.stdin, flush=True)
        said = json.loads(self.driver.stdout.readline())
        self.assertEqual([text for text in said["problems"] if "GPU stall" not in text], [])
        return said["found"]

    def open(self, bake: str, pose: str = "") -> None:
        self.view(bake, "--no-open")
        self.addCleanup(self.do, "await page.goto('about:blank')")
        self.do(f"await page.goto('{self.address}#{pose}'); await still()")

    def use(self, label: str, action: str) -> Any:
        return self.do(f"return page.getByLabel({json.dumps(label)}, {{exact: true}}).{action}")

    def go(self, start: Sequence[float], target: Sequence[float]) -> None:
        self.do(f"""await page.evaluate(() => new Promise((done) => {{
            addEventListener('hashchange', done);
            location.hash = 'from=' + {list(start)} + '&to=' + {list(target)};
        }}))""")

    def pose(self) -> np.ndarray:
        values = urllib.parse.parse_qs(self.do("await still(); return page.url().split('#')[1]"))
        return np.array([values[name][0].split(",") for name in ("from", "to")], float)

    def picture(self) -> np.ndarray:
        (self.folder / "shot.png").write_bytes(base64.b64decode(self.do("return picture()")))
        return self.read_picture("shot.png")

    def read_picture(self, name: str) -> np.ndarray:
        file = oiio.ImageInput.open(str(self.folder / name))
        self.addCleanup(file.close)
        return file.read_image(oiio.FLOAT)[:, :, :3]

    def exposure(self) -> float:
        return float(self.do("await still(); return page.locator('[title=Exposure] output').textContent()"))

    def light(self, at: Optional[Sequence[float]] = None) -> np.ndarray:
        """Undoes sRGB, Reinhard's curve and the exposure, around a corner of four pixels."""
        x, y = np.round(at if at is not None else [WIDTH / 2, HEIGHT / 2]).astype(int)
        shown = self.picture()[y - 1:y + 1, x - 1:x + 1]
        linear = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
        return (linear / (1 - linear)).mean((0, 1)) / self.exposure()

    def ask(self, position: Sequence[float], way: Sequence[float], roughness: float = 0) -> dict[str, Any]:
        return self.query("room.probes", " ".join(map(str, [*position, *way, roughness])))[0]

    def toggle_panel(self) -> None:
        self.do("await page.locator('#panel > summary').click()")

    def matte_ball(self) -> np.ndarray:
        return np.array(self.do("await still(); return page.getByText('Position:').textContent()").split()[1:], float)

    def test_the_views_and_the_balls_agree_with_query(self) -> None:
        self.write_room(resolution=32, grids=[GRID], error=0.05)
        self.bake()
        self.open("room.probes", "from=0,0,0.5&to=0,0,0")
        self.assert_near(self.light(), WALLS[5], 0.03)
        self.use("View", "selectOption('Diffuse light')")
        self.assert_near(self.light() * np.pi, self.ask(-Z, Z)["irradiance"], 0.03)
        self.use("View", "selectOption('Reflections')")
        self.use("Roughness", "fill('0.4')")
        self.assert_near(self.light(), self.ask(-Z, Z, 0.4)["radiance"], 0.03)
        self.use("View", "selectOption('Lit')")
        self.toggle_panel()

        # The view is one unit high, one unit ahead. The mirror ball starts as far to the left as this one is right.
        eye, start = 0.5 * Z, self.matte_ball()
        depth, middle = eye[2] - start[2], np.array([WIDTH, HEIGHT]) / 2
        matte_at, mirror_at = (middle + start[:2] * [side, -1] / depth * HEIGHT for side in (1, -1))
        self.do(f"await drag({list(matte_at)}, {list(middle - matte_at)})")
        self.assert_near(self.matte_ball() - eye, -depth * Z, 0.01)
        self.assert_near(self.light() * np.pi, self.ask(start * Z + 0.065 * depth * Z, Z)["irradiance"], 0.04)
        self.do(f"await drag({list(middle)}, [50, -30]); await drag({list(mirror_at)}, {list(middle - mirror_at)})")
        self.assert_near(self.light(), self.ask(start * Z, Z)["radiance"], 0.03)
        self.assert_near(self.pose(), [eye, 0 * Z], 1e-3)

        self.do("await page.keyboard.down('e'); await page.evaluate(() => new Promise(requestAnimationFrame));"
                "await page.keyboard.up('e')")
        risen = self.pose()
        self.assertGreater(risen[0, 1], 0)
        self.do("await drag([20, 20], [40, 0])")
        turned = self.pose()
        self.assert_near(turned[0], risen[0], 1e-2)
        self.assertGreater(turned[1, 0], 0.1)
        self.toggle_panel()
        self.use("Dragging", "selectOption('Orbits')")
        self.do("await drag([20, 20], [40, 0])")
        orbited = self.pose()
        self.assertLess(np.linalg.norm(orbited[1] - turned[1]), 0.01)
        self.assertLess(orbited[0, 0], -0.1)

    def test_the_picture_agrees_with_preview(self) -> None:
        level = level_with(room=box(1.5 * Y, np.array([3, 1.5, 3]), matte(0.6))[1:],
                           shelf=[(0.8 * Y, 0.5 * Z, 0.7 * X, {**matte(0.3), "name": "Shelf", "doubleSided": True})],
                           gone=[([-1, 1, 1], 0.5 * X, 0.5 * Y, matte(0))])
        level["nodes"][1].update(scale=[-1, 1, 1], translation=[0.5, 0, -1])
        self.write("hall.gltf", level)
        glass = {"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.9, 0.4, 1], "metallicFactor": 0},
                 "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
        self.write("screen.gltf", level_with(screen=[(0 * X, 0.6 * X, 0.6 * Y, matte(0.1)),
                                                     ([0, 1.4, 0], 0.6 * X, 0.6 * Y, glass)]))
        self.write_panorama("cookie.png", np.kron([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]], np.ones((8, 8, 1))))
        self.write_panorama("sky.exr", np.random.default_rng(1).random((2, 4, 3)).repeat(32, 0).repeat(32, 1))
        self.write("can.ies", "TILT=NONE\n1 -1 1 3 2 1 2 0 0 0 1 1 9 0 40 90 0 90 3 20 0 3 2 0")
        self.write("hall.json", {
            "scene": "hall.gltf", "sky": {"image": "sky.exr", "rotation": 40},
            "context": [{"scene": "screen.gltf", "position": [1, 0.6, 0.5], "rotation": -30}],
            "nodes": [{"match": "gone", "contribute": False}],
            "materials": [{"match": "Shelf", "color": [0.8, 0.1, 0.1]}],
            "lights": [{"name": "sun", "type": "directional", "direction": [-2, -1, 0.5], "intensity": 3},
                       {"name": "bulb", "type": "point", "position": [0, 2.2, -0.5], "intensity": 5, "range": 6},
                       {"name": "can", "type": "spot", "position": [1, 2, 1], "ies": "can.ies", "cone": "smoothstep",
                        "outer_angle": 70},
                       {"name": "slide", "type": "spot", "position": [-1, 1.5, 0], "direction": [0, 0, -1],
                        "intensity": 40, "outer_angle": 25, "inner_angle": 15, "cookie": "cookie.png"},
                       {"name": "panel", "type": "rectangle", "position": [-2, 1, -1], "size": 0.5, "intensity": 10,
                        "shadows": False, "spread": 120}]})
        self.call("bake", "hall.json", "--error", 0.1, "--resolution", 8, "--probe-budget", 200)
        said = self.call("preview", "hall.json", "--from", "-1,1.5,2.8", "--to", "0.3,1,-1", "--width", WIDTH).stdout
        self.open("hall.probes", "from=-1,1.5,2.8&to=0.3,1,-1")
        self.assert_near(self.exposure(), float(said.split()[-1]), 0.05)
        self.use("Balls", "uncheck()")
        preview = self.read_picture("hall.preview.png")
        self.assertLess(np.quantile(np.abs(self.picture() - preview).max(2), 0.9), 0.025)
        self.use("Lamps", "uncheck()")
        self.assertGreater(np.median(np.abs(self.picture() - preview).max(2)), 0.05)

    def test_a_doors_slider_moves_it_and_its_light_as_preview_does(self) -> None:
        self.write("rooms.gltf", row_of_rooms())
        self.write("rooms.json", {"scene": "rooms.gltf", "nodes": [{"match": "near", "door": 90}],
                                  "lights": [lamp_in("first", mode="indirect", shadowmask=True)]})
        self.call("bake", "rooms.json", "--error", 0.05, "--resolution", 8, "--probe-budget", 500)
        self.open("rooms.probes", "from=1.2,1.6,1.2&to=-1.5,0.5,0")
        self.use("Balls", "uncheck()")
        self.assertEqual(np.quantile(self.picture(), 0.9), 0)
        self.use("near", "fill('1')")
        self.call("preview", "rooms.json", "--from", "1.2,1.6,1.2", "--to", "-1.5,0.5,0", "--width", WIDTH,
                  "--door", "near", "--exposure", self.exposure())
        preview = self.read_picture("rooms.preview.png")
        self.assertGreater(np.median(preview), 0.05)
        self.assertLess(np.quantile(np.abs(self.picture() - preview).max(2), 0.9), 0.025)

    def test_lightmaps_follow_their_slider_and_a_new_bake_keeps_the_camera_and_the_sliders(self) -> None:
        def bake(sky: float) -> None:
            self.write("yard.json", {"scene": "yard.gltf", "sky": {"color": [sky] * 3, "group": GROUP}, "grids": []})
            self.call("bake", "yard.json", "--lightmaps", *QUICK[:4], "--resolution", 8, "-o", f"{MARKUP}.probes")

        self.write("yard.gltf", yard())
        bake(1)
        self.open(f"{MARKUP}.probes", "from=-2,0.8,2&to=-2,0.8,0.5")
        self.use("View", "selectOption('Diffuse light')")
        share, corner = np.full(3, open_share(WALL, Z)), [10, 10]
        self.assert_near(self.light(), share, 0.08)
        self.use("Lightmaps", "uncheck()")
        self.assert_near(self.light(), np.ones(3), 0.03)
        self.use("Lightmaps", "check()")
        self.use(GROUP, "fill('2')")
        self.assert_near([self.light(), self.light(corner)], [2 * share, [2] * 3], 0.05)
        self.assertEqual(self.do("return [await page.locator('img').count(), await page.title()]"),
                         [0, f"{MARKUP}.probes – probekiln"])

        exposure = self.exposure()
        self.use("Exposure", "press('PageUp')")
        self.assertGreater(self.exposure(), 2 * exposure)
        self.assert_near(self.light(corner), [2] * 3, 0.05)
        self.do("await drag([20, 20], [4, 0])")
        before = self.exposure(), self.pose().tolist()
        self.assertGreater(before[0], 2 * exposure)
        bake(0.25)
        wait_for(lambda: self.light(corner)[0] < 1)
        self.assert_near([self.light(), self.light(corner)], [share / 2, [0.5] * 3], 0.05)
        self.assertEqual((self.exposure(), self.pose().tolist()), before)

    def test_without_its_level_a_bake_shows_its_probes(self) -> None:
        self.write_room(sky={"color": [0, 0, 0]})
        self.bake()
        (self.folder / "room.gltf").unlink()
        self.open("room.probes", "from=0.5,0,0.4&to=0.5,0,0")
        self.assertIn("The level is not shown", self.do("return page.locator('#messages').textContent()"))
        self.assert_near(self.light() * np.pi, self.ask(0.5 * X, Z)["irradiance"], 0.15)
        self.use("Probes", "uncheck()")
        self.assertEqual(self.light().tolist(), [0, 0, 0])
