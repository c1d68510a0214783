"""The tab in the 3D viewport's sidebar. A further tool is one more subclass of Tab, in CLASSES."""
from __future__ import annotations

import textwrap
from typing import Any

import bpy

from . import preferences, session, settings
from .problem import Problem

MOST_NOTICES, MOST_BUTTONS = 30, 5
# At a scale of 1: an average letter, and a box's margins with an icon.
LETTER_PIXELS, MARGIN_PIXELS = 6.2, 72


def draw_text(layout: Any, context: Any, text: str, icon: str) -> None:
    """Blender's labels do not wrap."""
    pixels = context.region.width / context.preferences.system.ui_scale - MARGIN_PIXELS
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(12, int(pixels / LETTER_PIXELS)))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


class Tab:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "probekiln"


class PROBEKILN_PT_bake(Tab, bpy.types.Panel):
    bl_label = "Bake Light"

    def draw(self, context: Any) -> None:
        try:
            preferences.find_program(context)
        except Problem as problem:
            box = self.layout.box()
            draw_text(box, context, str(problem), "ERROR")
            box.operator("probekiln.choose_program", icon="FILEBROWSER")
            return
        self.draw_settings(context)
        self.draw_buttons(context)
        self.draw_outcome(context)

    def draw_settings(self, context: Any) -> None:
        column = self.layout.column()
        column.enabled = not session.is_baking()
        column.use_property_split, column.use_property_decorate = True, False
        for name in settings.PROPERTIES:
            column.prop(context.scene, name)
        if settings.is_temporary(context.scene):
            draw_text(self.layout, context, "Until this file is saved, bakes go to a temporary folder.", "INFO")

    def draw_buttons(self, context: Any) -> None:
        row = self.layout.row()
        row.scale_y = 1.5
        if session.job and session.job.is_running:
            row.operator("probekiln.cancel", icon="CANCEL")
            self.layout.prop(context.window_manager, "probekiln_progress", text=session.job.words, slider=True)
        else:
            row.operator("probekiln.bake", icon="RENDER_STILL")
        row.operator("probekiln.view", text="Opening" if session.is_opening_view() else "View", icon="URL")

    def draw_outcome(self, context: Any) -> None:
        job = session.job
        if session.view_failure:
            draw_text(self.layout.box(), context, session.view_failure, "CANCEL")
        if not job or job.is_running:
            return
        if job.summary:
            column = self.layout.column(align=True)
            for number, line in enumerate(job.summary):
                column.label(text=line, icon="BLANK1" if number else "CHECKMARK")
        elif job.failure:
            draw_text(self.layout.box(), context, job.failure, "CANCEL")
        elif job.is_cancelled:
            draw_text(self.layout, context, "Cancelled. The last bake is as it was.", "INFO")


class PROBEKILN_PT_door(Tab, bpy.types.Panel):
    bl_label = "Selected Object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and context.object.type in ("MESH", "EMPTY"))

    def draw(self, context: Any) -> None:
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        column.prop(context.object, "probekiln_door")
        if context.object.probekiln_door in ("turn", "move"):
            column.prop(context.object, "probekiln_door_" + context.object.probekiln_door)


class PROBEKILN_PT_warnings(Tab, bpy.types.Panel):
    bl_label = "Warnings"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return bool(session.job and session.job.notices)

    def draw(self, context: Any) -> None:
        notices = session.job.notices if session.job else []
        for notice in notices[:MOST_NOTICES]:
            box = self.layout.box()
            draw_text(box, context, notice.message[:1].upper() + notice.message[1:], "ERROR")
            for name in notice.objects[:MOST_BUTTONS]:
                box.operator("probekiln.select", text=name, icon="RESTRICT_SELECT_OFF", translate=False).object = name
        if len(notices) > MOST_NOTICES:
            self.layout.label(text=f"And {len(notices) - MOST_NOTICES} more")


CLASSES = (PROBEKILN_PT_bake, PROBEKILN_PT_door, PROBEKILN_PT_warnings)
