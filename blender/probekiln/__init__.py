"""Bakes the open scene with probekiln."""
import bpy

from . import door_settings, operators, panel, preferences, session, settings

# Blender before 4.2 reads this, and later ones read blender_manifest.toml.
bl_info = {
    "name": "probekiln",
    "description": "Bake light probes and lightmaps for a game",
    "author": "The probekiln developers",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar (N) > probekiln",
    "category": "Lighting",
}

CLASSES = (preferences.Preferences, *operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    settings.register()
    door_settings.register()
    session.register()


def unregister() -> None:
    session.unregister()
    door_settings.unregister()
    settings.unregister()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
