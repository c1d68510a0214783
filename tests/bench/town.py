"""Writes a level of any size: a row of two-room houses on open ground, under a sun."""
import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

# The centre and half size of each box of a house. One room has a window, and the other only the door.
HOUSE = [
    ((0, 3.1, 0), (5.1, 0.1, 3.1)),
    ((0, 1.5, -3), (5.1, 1.5, 0.1)),
    ((-5, 1.5, 0), (0.1, 1.5, 2.9)),
    ((5, 1.5, 0), (0.1, 1.5, 2.9)),
    ((1.8, 1.5, 3), (3.3, 1.5, 0.1)),
    ((-4.3, 1.5, 3), (0.8, 1.5, 0.1)),
    ((-2.5, 0.5, 3), (1, 0.5, 0.1)),
    ((-2.5, 2.6, 3), (1, 0.4, 0.1)),
    ((0, 1.5, 0.7), (0.05, 1.5, 2.2)),
    ((0, 1.5, -2.7), (0.05, 1.5, 0.2)),
    ((0, 2.5, -2), (0.05, 0.5, 0.5)),
    ((-3, 0.4, -1), (0.8, 0.4, 0.5)),
]


def cube_triangles(cuts: int) -> bytes:
    """The corners of a cube from -1 to 1, with each face cut into cuts x cuts squares."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    flat = (np.array(list(np.ndindex(cuts, cuts)))[:, None] + corners).reshape(-1, 2) * 2 / cuts - 1
    face = np.column_stack([flat, np.ones(len(flat))])
    faces = [np.roll(face * (side, 1, side), axis, axis=1) for axis in range(3) for side in (1, -1)]
    return bytes(np.concatenate(faces).astype("<f4").tobytes())


def write_town(path: Path, houses: int = 1, cuts: int = 16, lamps: int = 10, spacing: float = 0.5) -> Path:
    """Writes a level and, at `path`, its bake file, whose grid fills the first of the houses."""
    data = cube_triangles(cuts)
    nodes: list[dict[str, Any]] = [
        {"mesh": 0, "translation": [25 * (houses - 1), -0.1, 0], "scale": [25 * houses, 0.1, 25 * houses]},
        {"rotation": [-0.35, 0.1, 0, 0.931397], "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]
    for house in range(houses):
        nodes += [
            {"mesh": 0, "translation": [x + 50 * house, y, z], "scale": half} for (x, y, z), half in HOUSE
        ]
    for place in np.random.default_rng(1).uniform((-4.5, 1, -2.5), (-0.5, 2.6, 2.5), (lamps, 3)):
        nodes.append({"translation": place.tolist(), "extensions": {"KHR_lights_punctual": {"light": 1}}})
    lights = [{"type": "directional", "intensity": 10}, {"type": "point", "intensity": 2 / lamps}]
    level = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_specular"],
        "extensions": {"KHR_lights_punctual": {"lights": lights}},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [
            {
                "pbrMetallicRoughness": {"baseColorFactor": [0.7, 0.65, 0.6, 1], "metallicFactor": 0},
                "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
            }
        ],
        "accessors": [
            {
                "bufferView": 0,
                "componentType": 5126,
                "count": len(data) // 12,
                "type": "VEC3",
                "min": [-1, -1, -1],
                "max": [1, 1, 1],
            }
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [
            {
                "byteLength": len(data),
                "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
            }
        ],
    }
    path.with_suffix(".gltf").write_text(json.dumps(level))
    grid = {
        "name": "main",
        "origin": [-4.7, 0.25, -2.7],
        "spacing": spacing,
        "counts": [int(side / spacing) + 1 for side in (9.5, 2.5, 5.5)],
    }
    path.write_text(
        json.dumps({"scene": path.stem + ".gltf", "sky": {"color": [0.6, 0.8, 1.2]}, "grids": [grid]})
    )
    return path
