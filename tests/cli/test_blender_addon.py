"""The add-on, installed from the build's zip in a Blender with no window."""
import ast
import json
import os
import pathlib
import textwrap
import time
import tomllib
import zipfile

from blend_case import INSTALL_ADDON, ZIP, BlendCase

HELPERS = """
import pathlib, time
from probekiln_blender import session

def files(folder):
    return {path: path.read_bytes() for path in pathlib.Path(folder).rglob("*")
            if path.is_file() and ".probekiln" not in path.parts}

def bake_until(words):
    job = session.start_bake(bpy.context)
    while not job.words.startswith(words):
        assert job.advance(), job.failure
        time.sleep(0.005)
    return job

def failure():
    job = session.start_bake(bpy.context)
    job.wait()
    return job.failure
"""


class Addon(BlendCase):
    def use(self, script, **options):
        return self.blender(INSTALL_ADDON + HELPERS + textwrap.dedent(script), **options)

    def processes(self):
        """Those that name this test's folder."""
        def names_it(path):
            try:
                return bytes(self.folder) in path.read_bytes()
            except OSError:
                return False
        return [path for path in pathlib.Path("/proc").glob("[0-9]*/cmdline") if names_it(path)]

    def test_the_zip_follows_the_rules_for_extensions(self):
        with zipfile.ZipFile(ZIP) as archive:
            manifest = tomllib.loads(archive.read("probekiln_blender/blender_manifest.toml").decode())
            sources = {name: ast.parse(archive.read(name)) for name in archive.namelist() if name.endswith(".py")}
        info, = (ast.literal_eval(node.value) for node in sources["probekiln_blender/__init__.py"].body
                 if isinstance(node, ast.Assign) and node.targets[0].id == "bl_info")
        version = self.call("--version").stdout.split()[1]
        self.assertEqual([manifest["version"], ".".join(map(str, info["version"]))], [version] * 2)
        self.assertLessEqual({"schema_version", "id", "name", "maintainer", "type", "license", "blender_version_min"},
                             set(manifest))
        for text in (manifest["tagline"], manifest["permissions"]["files"]):
            self.assertRegex(text, r"\A.{1,63}\w\Z")
        for node in (node for source in sources.values() for node in ast.walk(source)):
            if isinstance(node, ast.Import) or isinstance(node, ast.ImportFrom) and node.level == 0:
                self.assertNotRegex(ast.unparse(node), r"^\w+ (probekiln|exporter)")

    def test_a_door_opens_as_it_is_marked(self):
        self.use("""
            from mathutils import Matrix
            make_level()
            bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 3))
            roof = bpy.context.object
            roof.name, roof.scale = "Roof", (200, 200, 0.1)
            roof.data.materials.append(glow(bpy.data.materials.new("Roof")))
            bpy.ops.object.light_add(type="POINT", location=(0, 0, 2))
            bpy.context.object["shadowmask"] = 1
            save()
            for way in "move", "turn", "animated":
                roof.probekiln_door = way
                if way == "move":
                    roof.probekiln_door_move = (0, 0, -9)
                elif way == "turn":
                    roof.data.transform(Matrix.Translation((0.4, 0, 0)))
                    roof.location.x, roof.probekiln_door_turn = -80, 3.1416
                else:
                    for frame, height in (1, 3), (9, -6), (20, 3):
                        roof.location.z = height
                        roof.keyframe_insert("location", frame=frame)
                assert roof.probekiln_door == way
                bpy.context.scene.probekiln_output = "//" + way
                assert bpy.ops.probekiln.bake() == {"FINISHED"}
            roof.probekiln_door = "none"
            assert "door" not in roof["probekiln"]""")
        for way in "move", "turn", "animated":
            said = (self.call("query", f"{way}/level.probes", *flags, input="0 1.5 0 0 1 0").stdout
                    for flags in ([], ["--door", "Roof"]))
            shut, opened = (json.loads(line)["irradiance"] for line in said)
            self.assertLess(shut[0], 0.1)
            self.assertIn("shadowmask.bin", self.files(f"{way}/level.probes"))
            self.assert_near(opened, [3.14, 1.57, 0.785], 0.06)

    def test_it_bakes_what_is_on_screen_and_changes_nothing(self):
        self.write_picture("glow.png", (0, 255, 0))
        self.use("""
            import bmesh
            make_level(image=bpy.data.images.load(os.path.abspath("glow.png")))
            save()
            image, scene = bpy.data.images["glow.png"], bpy.context.scene
            image.filepath = "//glow.png"
            saved = pathlib.Path("level.blend").read_bytes()
            bpy.app.handlers.save_pre.append(lambda *_: os._exit(3))
            glow(scene.world, (2, 1, 3))
            assert not bpy.ops.probekiln.view.poll()
            assert bpy.ops.probekiln.bake() == {"FINISHED"}
            assert "probekiln" not in scene and bpy.ops.probekiln.view.poll()

            image.pixels = [1, 0, 0, 1] * (len(image.pixels) // 4)
            bpy.ops.object.mode_set(mode="EDIT")
            mesh = bmesh.from_edit_mesh(bpy.context.object.data)
            bmesh.ops.poke(mesh, faces=mesh.faces)
            scene.probekiln_output, scene.probekiln_quality, scene.probekiln_lightmaps = "//edited", "draft", True
            def state():
                return (bpy.data.filepath, bpy.data.is_dirty, bpy.context.mode, image.filepath, image.is_dirty,
                        image.packed_file, len(bpy.data.user_map()), scene.render.engine)
            before = state()
            assert bpy.ops.probekiln.bake() == {"FINISHED"}
            assert state() == before and pathlib.Path("level.blend").read_bytes() == saved""")
        self.assert_radiance("baked/level.probes", above=(2, 1, 3), below=(0, 1, 0))
        self.assert_radiance("edited/level.probes", below=(1, 0, 0))
        self.assertEqual(sorted(os.listdir(self.folder / "edited")),
                         [".level.exported", "level.glb", "level.json", "level.probes"])
        report = json.loads(self.call("bake", "edited/level.json", "--json").stdout)["levels"][0]
        self.assertEqual((report["status"], report["triangles"]), ("up_to_date", 4))
        self.assertAlmostEqual(report["target_error"], 0.05)
        self.assertTrue(report["lightmaps"])

    def test_a_new_file_bakes_and_its_warnings_select_their_objects(self):
        self.use("""
            make_level()
            bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 1.5))
            bpy.context.scene.probekiln_quality = "draft"
            bpy.ops.object.light_add()
            bpy.context.object.name, bpy.context.object.data.energy = "Gloom", -5
            assert bpy.ops.probekiln.bake() == {"FINISHED"}
            named = {name for notice in session.job.notices for name in notice.objects}
            assert {"Gloom", "probe_main"} <= named, session.job.notices
            bpy.ops.probekiln.select(object="probe_main")
            assert bpy.context.selected_objects == [bpy.context.object] == [bpy.data.objects["probe_main"]]
            assert bpy.ops.probekiln.select(object="Gone") == {"CANCELLED"}""")
        self.assertEqual([name for name in os.listdir(self.folder) if name[0] != "."], [])

    def test_it_says_what_is_wrong_and_keeps_the_artists_files(self):
        self.write("level.glb", "the artist's")
        self.use("""
            make_level()
            save()
            scene = bpy.context.scene
            scene.probekiln_output = "//"
            assert "level.glb" in failure() and not os.path.exists("level.json")
            scene.probekiln_output = "//level.glb/inside"
            assert "cannot be written" in failure()
            preferences.program = "/absent/probekiln"
            assert "no program at /absent/probekiln" in failure()
            bpy.ops.preferences.addon_disable(module="probekiln_blender")
            assert not hasattr(scene, "probekiln_output")""")
        self.assertEqual((self.folder / "level.glb").read_text(), "the artist's")

    def test_stopping_keeps_the_last_bake_and_leaves_no_process(self):
        self.use("""
            make_level()
            save()
            bpy.ops.probekiln.bake()
            before = files("baked")
            # Lightmaps of this quality take far longer than it takes to stop them.
            bpy.context.scene.probekiln_quality, bpy.context.scene.probekiln_lightmaps = "high", True
            bpy.ops.mesh.primitive_monkey_add(size=500)
            save()
            for words in ("Exporting", "Baking"):
                job = bake_until(words)
                assert not bpy.ops.probekiln.bake.poll()
                bpy.ops.probekiln.cancel()
                job.wait()
                assert not job.summary and not job.failure and files("baked") == before
            job = bake_until("Baking")
            bpy.ops.wm.revert_mainfile()
            assert not job.is_running and files("baked") == before
            bake_until("Baking")""")
        self.assertEqual(self.processes(), [])
        self.assertEqual(json.loads((self.folder / "baked/level.json").read_text())["quality"], "normal")

    def test_the_viewer_serves_the_bake_and_ends_even_if_blender_crashes(self):
        if "HAS_VIEW" not in os.environ:
            self.skipTest("needs probekiln view")
        (self.folder / ".tmp").mkdir()
        self.use("""
            import http.client
            make_level()
            save()
            bpy.ops.probekiln.bake()
            bpy.ops.probekiln.view()
            while not (address := session.viewer.address()):
                time.sleep(0.01)
            host, _, path = address.removeprefix("http://").partition("/")
            connection = http.client.HTTPConnection(host)
            connection.request("GET", "/" + path)
            assert b"<html" in connection.getresponse().read()
            os._exit(7)""", code=7, TMPDIR=str(self.folder / ".tmp"))
        deadline = time.monotonic() + 60
        while self.processes() and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(self.processes(), [])
