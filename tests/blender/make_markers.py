"""Builds a level with markers in Blender, and exports it beside this script as markers.gltf.

    blender --background --factory-startup --python tests/blender/make_markers.py

Positions and scales here are Blender's, with Z up.
"""
import math
import pathlib

import bpy
import numpy

# Blender 3.4's exporter uses this alias, which NumPy 1.24 removed.
numpy.bool = bool


def empty(name, location, scale=(1, 1, 1), degrees=0, parent=None, collection=None, **properties):
    node = bpy.data.objects.new(name, None)
    node.empty_display_type = "CUBE"
    node.location, node.scale, node.parent = location, scale, parent
    node.rotation_euler.z = math.radians(degrees)
    for key, value in properties.items():
        node[key] = value
    (collection or bpy.context.scene.collection).objects.link(node)
    return node


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_plane_add(size=20)
bpy.context.object.name = "Grid_Floor"

empty("probe_hall", (1, 2, 3), (4, 5, 2), degrees=90, priority=2, box_projection=False, lod_group="far")
# Blender names this second one probe_hall.001.
empty("probe_hall", (-4, 0, 1), (-1, 2, 1), probekiln={"resolution": 16})
empty("Probe_Well", (0, -6, 1), radius=1.5, Margin=1.0)
wing = empty("wing", (5, 0, 0), (2, 2, 2), degrees=90)
empty("grid_wing", (1, 0, 1), (1, 0.5, 0.25), parent=wing, spacing=1.0, dering=False)

prefab = bpy.data.collections.new("booth")
empty("probe_booth", (0, 0, 1), collection=prefab)
for x in (-8, 8):
    copy = empty("booth", (x, 8, 0))
    copy.instance_type, copy.instance_collection = "COLLECTION", prefab

bpy.ops.export_scene.gltf(filepath=str(pathlib.Path(__file__).resolve().with_name("markers.gltf")),
                          export_format="GLTF_EMBEDDED", export_extras=True, export_lights=True,
                          export_apply=True)
