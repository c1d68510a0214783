"""Levels with doors and masked lamps."""
import numpy as np

from test_defaults import X, Y, Z, box, matte
from test_scenery import level_with

HINGES = {"near": [-1.5, 0, -0.5], "far": [1.5, 0, -0.5]}
ROOMS = {"first": -3, "middle": 0, "last": 3}  # The X of each centre.


def solid(low, high, material):
    low, high = np.array(low), np.array(high)
    return [(center, v, u, material) for center, u, v, _ in box((low + high) / 2, (high - low) / 2, material)]


def row_of_rooms():
    """Three rooms along X, 2.5 high and 3 wide, with the doors `near` and `far` between them."""
    walls = box(1.25 * Y, np.array([4.5, 1.25, 1.5]), matte(0.6))
    for x in -1.5, 1.5:
        for (y0, y1), (z0, z1) in ((-0.1, 2.6), (-1.6, -0.5)), ((-0.1, 2.6), (0.5, 1.6)), ((2, 2.6), (-0.5, 0.5)):
            walls += solid([x - 0.05, y0, z0], [x + 0.05, y1, z1], matte(0.6))
    leaf = solid([-0.02, -0.01, -0.01], [0.02, 2.01, 1.01], matte(0.4))
    level = level_with(walls=walls, near=leaf, far=leaf)
    for node in level["nodes"][1:]:
        node["translation"] = HINGES[node["name"]]
    return level


def lamp_in(room, **more):
    return {"name": room, "type": "point", "mode": "baked", "position": [ROOMS[room] - 0.3, 2.1, 0.2],
            "intensity": 4, **more}


def lidded_box():
    """It is black, from -1 to 1 and 1 high, on no ground. Its lid is a node. A shelf hides the floor where x > 0.6."""
    black = {**matte(0), "doubleSided": True}
    sides = [quad for quad in box(0.5 * Y, np.array([1, 0.5, 1]), black) if abs(quad[0][1] - 0.5) < 0.1]
    return level_with(floor=[(0 * X, Z, X, black)], sides=sides, lid=solid([-1.1, 1, -1.1], [1.1, 1.05, 1.1], black),
                      shelf=[([0.8, 0.05, 0], Z, 0.2 * X, black)])


# The lamp is over the lid.
LIDDED = {"scene": "box.gltf", "sky": {"color": [1, 1, 1]}, "resolution": 8,
          "nodes": [{"match": "lid", "door": {"move": [0, 0, 50]}}],
          "lights": [{"name": "bulb", "type": "point", "position": [0, 3, 0], "intensity": 9, "shadowmask": True}],
          "grids": [{"name": "g", "origin": [-0.4, 0.02, -0.4], "spacing": 0.4, "counts": [3, 2, 3]}],
          "reflections": [{"name": "in", "position": [0, 0.3, 0], "radius": 0.5}],
          "lightmaps": {"density": 8, "page_size": 32, "unwrap": True,
                        "nodes": ["floor", {"match": "shelf", "lighting": "vertices"}]}}


def skylight_at(height):
    """The irradiance over the middle of the box's floor, with the lid off, from the form factor of a square."""
    sine = 1 / np.hypot(1, 1 - height)
    return 4 * sine * np.arctan(sine)
