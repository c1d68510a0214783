"""Gives a plain .gltf lightmap UVs: one chart for each flat piece of each mesh.

    unwrap.py LEVEL.gltf COPY.gltf

The level must have one buffer, tight accessors and no textures.
"""
import base64
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}


def read(level: dict[str, Any], data: bytes, index: int) -> Array:
    accessor = level["accessors"][index]
    start = level["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
    width = WIDTHS[accessor["type"]]
    return np.frombuffer(data, TYPES[accessor["componentType"]], accessor["count"] * width, start).reshape(-1, width)


def find_charts(triangles: Array) -> list[list[int]]:
    """Triangles in one plane that share an edge."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals = np.round(normals / np.linalg.norm(normals, axis=1, keepdims=True), 3) + 0.0
    charts = [[i] for i in range(len(triangles))]
    owners: dict[object, int] = {}
    for i, corners in enumerate(triangles.tolist()):
        for a, b in zip(corners, corners[1:] + corners[:1]):
            owners[(*a, *b, *normals[i])] = i
            other = charts[owners.get((*b, *a, *normals[i]), i)]
            if other is not charts[i] and len(other) + len(charts[i]) <= 2:
                other += charts[i]
                charts[i] = other
    return [chart for i, chart in enumerate(charts) if chart[0] == i]


def unwrap(triangles: Array, margin: float) -> Array:
    """Shelves of charts, at their true size with `margin` between, scaled into the unit square."""
    uvs, charts = np.zeros((len(triangles), 3, 2)), find_charts(triangles)
    for chart in charts:
        edges = sorted(triangles[chart[0]] - np.roll(triangles[chart[0]], 1, 0), key=lambda e: float(np.dot(e, e)))
        normal = np.cross(edges[0], edges[1])
        axes = np.array([np.cross(normal, edges[0]), edges[0]])
        flat = triangles[chart] @ (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T
        uvs[chart] = flat - flat.min((0, 1))
    sizes = [uvs[chart].max((0, 1)) + margin for chart in charts]
    width = max(max(size[0] for size in sizes), 1.2 * sum(size.prod() for size in sizes) ** 0.5)
    x = y = shelf = 0.0
    for size, chart in sorted(zip(sizes, charts), key=lambda pair: float(-pair[0][1])):
        if x + size[0] > width:
            x, y, shelf = 0, y + shelf, 0
        uvs[chart] += x, y
        x, shelf = x + size[0], max(shelf, size[1])
    scaled: Array = uvs / uvs.max()
    return scaled


def write_unwrapped(source: Path, copy: Path, margin: float = 0.3) -> None:
    """Each node gets a mesh of its own, since its scale shapes its charts. `margin` is in the level's units."""
    level = json.loads(source.read_text())
    uri = level["buffers"][0]["uri"]
    data = base64.b64decode(uri.split(",")[1]) if uri.startswith("data:") else (source.parent / uri).read_bytes()
    made: dict[str, list[Any]] = {"accessors": [], "bufferViews": [], "meshes": []}
    fresh = bytearray()

    def add(values: Array) -> int:
        values = values.reshape(-1, values.shape[-1]).astype("<f4")
        made["bufferViews"].append({"buffer": 0, "byteOffset": len(fresh), "byteLength": values.nbytes})
        made["accessors"].append({"bufferView": len(made["accessors"]), "componentType": 5126, "count": len(values),
                                  "type": f"VEC{values.shape[1]}", "min": values.min(0).tolist(),
                                  "max": values.max(0).tolist()})
        fresh.extend(values.tobytes())
        return len(made["accessors"]) - 1

    for node in (node for node in level["nodes"] if "mesh" in node):
        primitives, parts = level["meshes"][node["mesh"]]["primitives"], []
        for primitive in primitives:
            points = read(level, data, primitive["attributes"]["POSITION"])
            if "indices" in primitive:
                points = points[read(level, data, primitive["indices"]).ravel()]
            parts.append(points.reshape(-1, 3, 3))
        uvs = np.split(unwrap(np.concatenate(parts) * node.get("scale", 1), margin), np.cumsum([len(p) for p in parts]))
        node["mesh"] = len(made["meshes"])
        made["meshes"].append({"primitives": [
            {"material": old["material"],
             "attributes": {"POSITION": add(part), "TEXCOORD_0": (at := add(uv)), "TEXCOORD_1": at}}
            for old, part, uv in zip(primitives, parts, uvs)]})
    buffer = {"byteLength": len(fresh),
              "uri": "data:application/octet-stream;base64," + base64.b64encode(fresh).decode()}
    copy.write_text(json.dumps({**level, **made, "buffers": [buffer]}))


if __name__ == "__main__":
    write_unwrapped(Path(sys.argv[1]), Path(sys.argv[2]))
