"""Small cases that between them use every feature."""

import struct
from pathlib import Path

from harness import changed

# The ball lies across the corner where eight ranks meet.
SPHERE = {
    "fluid": {"reynolds": 100},
    "wind": {"speed": 2},
    "tunnel": {"min": [-1.75, -1.125, -1.125], "max": [1.875, 1.125, 1.0]},
    "grid": {"cell": 0.125},
    "bodies": {"ball": {"sphere": {"centre": [0.02, 0.01, -0.03], "diameter": 1}}},
    "reference": {"length": 1},
    "run": {"steps": 200},
}

BUSY = changed(
    SPHERE,
    fluid={"reynolds": 3000},
    wind={"profile": {"power": 0.2, "height": 1}},
    tunnel={"faces": {"zmin": "moving", "ymin": "symmetry", "ymax": "wall"}, "turntable": 10},
    bodies={
        "ball": {**SPHERE["bodies"]["ball"], "spin": {"centre": [0, 0, 0], "axis": [0, 1, 1], "radius": 0.5}},
        "wedge": {
            "mesh": "wedge.stl",
            "unit": "mm",
            "scale": 0.9,
            "rotate": [5, 0, 20],
            "translate": [0.3, 0, 0],
        },
        "post": {"cylinder": {"centre": [-1, 0.6, 0], "axis": [0, 0, 1], "diameter": 0.3}},
    },
    reference={"centre": [0.1, 0, -0.2]},
    model={"walls": "resolved"},
    start={"flow": "wind", "noise": 0.1, "seed": 7},
    run={"steps": 46},
    output={"every": 0.01, "probes": {"wake": [1.4, 0.01, -0.06], "nose": [-0.48, 0, 0]}},
)

# Modelled walls: facets, a spinning curve, a belt, a rough post, a thin sheet, and a gap beside the sheet.
TURBULENT = changed(
    BUSY,
    fluid={"reynolds": 1e6},
    bodies={
        "post": BUSY["bodies"]["post"] | {"roughness": 0.002},
        "fin": {"box": {"min": [0.8, 0.7, -0.7], "max": [1.5, 0.7, 0.2]}, "rotate": [0, 0, 4]},
    },
    model={"walls": "auto", "transition": 8e5},
)

CLOSED = changed(
    SPHERE,
    fluid={"acceleration": [0.5, 0.1, 0]},
    tunnel={"faces": {"x": "periodic", "y": "periodic", "zmin": "wall", "zmax": {"moving": [1, 0.5, 0]}}},
    bodies={"block": {"box": {"min": [-0.3, -0.2, -2], "max": [0.4, 0.33, 0.1]}, "rotate": [0, 0, 30]}},
    start="taylor-green",
    run={"steps": 70},
    output={"probes": {"seam": [1.875, 0, 0]}},
)

# Inlets and outlets that meet at edges and corners.
OPEN = changed(
    SPHERE,
    tunnel={"faces": {"y": "inlet", "zmin": "inlet", "zmax": "outlet"}},
    wind={"profile": {"roughness": 0.01, "height": 1}},
    start="rest",
    run={"steps": 45},
)

FLAT = {
    "fluid": {"reynolds": 100},
    "wind": {"speed": 1, "profile": "parabolic"},
    "tunnel": {"min": [0, 0], "max": [6.7, 2.3], "faces": {"y": "wall"}},
    "grid": {"cell": 0.1},
    "bodies": {
        "disc": {
            "cylinder": {"centre": [3.3, 1.1], "diameter": 0.8},
            "spin": {"centre": [3.3, 1.1], "radius": 0.4},
        }
    },
    "reference": {"length": 0.8},
    "model": {"smagorinsky": 0.15, "mach": 0.1},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 90},
    "output": {"probes": {"wall": [2.9, 1.1]}},
}

TINY = {
    "wind": {"speed": 1},
    "fluid": {"kinematic_viscosity": 0.05},
    "tunnel": {"min": [0, 0, 0], "max": [7, 3, 2], "faces": {"y": "periodic", "zmin": "wall"}},
    "grid": {"cell": 1},
    "start": {"flow": "wind", "noise": 0.2},
    "run": {"steps": 20},
    "output": {"probes": {"middle": [3, 1, 1]}},
}

ENDLESS = changed(
    TINY,
    bodies={"ball": {"sphere": {"centre": [5, 1.4, 1], "diameter": 1.5}}},
    run={"steps": 10**9, "average_from": 0},
    output={"every": 9},
)

# In two dimensions, the wheels, the body and the belt seal in the fluid between them.
CAR = {
    "fluid": {"kinematic_viscosity": 0.05, "density": 1},
    "wind": {"speed": 1},
    "tunnel": {"min": [-2, 0], "max": [4, 3], "faces": {"ymin": "moving"}},
    "grid": {"cell": 0.1},
    "bodies": {
        name: {"cylinder": {"centre": [x, 0.47], "diameter": 1}, "spin": {"centre": [x, 0.47], "radius": 0.5}}
        for name, x in (("front", 0), ("rear", 2.03))
    }
    | {"body": {"box": {"min": [-0.7, 0.62], "max": [2.7, 1.2]}}},
    "run": {"steps": 250},
}

# The same with modelled walls. First the belt is rough, and then the car is frictionless.
SEALED = changed(
    CAR,
    fluid={"kinematic_viscosity": 1e-5},
    tunnel={"roughness": 0.003},
    model={"walls": "modelled", "transition": 0},
    run={"steps": 120},
)
GLIDING = changed(SEALED, tunnel={"roughness": 0}, model={"walls": "frictionless"})

# Three levels. The finer two stand on the belt and meet the plane of symmetry, and the middle one the inlet.
NESTED = {
    "fluid": {"reynolds": 500},
    "wind": {"speed": 2, "profile": {"power": 0.2, "height": 1}},
    "tunnel": {"min": [0, 0, 0], "max": [9.5, 6, 6.5], "faces": {"zmin": "moving", "ymin": "symmetry"}},
    "grid": {"cell": 0.125, "levels": 3, "margin": 0, "wake": 0},
    "bodies": {
        "ball": {
            "sphere": {"centre": [2.77, 0.21, 0.63], "diameter": 0.8},
            "spin": {"centre": [2.77, 0.21, 0.63], "axis": [0, 1, 0], "radius": 0.4},
        }
    },
    "reference": {"length": 1},
    "start": {"flow": "wind", "noise": 0.1, "seed": 7},
    "run": {"steps": 21},
    "output": {"probes": {"wake": [3.4, 0.1, 0.6], "edge": [3, 1, 2.49], "far": [9, 5, 5]}},
}

# Two boxes on a level. One spans a periodic axis and touches both walls; the other floats.
PAIRED = {
    "fluid": {"kinematic_viscosity": 0.02, "acceleration": [0.002, 0.001, 0]},
    "wind": {"speed": 1},
    "tunnel": {
        "min": [0, 0, 0],
        "max": [33, 14, 13],
        "faces": {"x": "periodic", "y": "periodic", "zmin": "wall", "zmax": {"moving": [1, 0.5, 0]}},
    },
    "grid": {
        "cell": 0.5,
        "levels": 2,
        "refine": {
            "slab": {"min": [2, 0, 0], "max": [11, 14, 13]},
            "cube": {"min": [20, 3, 2], "max": [30, 12, 11]},
        },
    },
    "start": "taylor-green",
    "run": {"steps": 37},
}

# Four levels in a plane, with a strip that runs from the inlet to the outlet.
STRIPED = {
    "fluid": {"reynolds": 100},
    "wind": {"speed": 1, "profile": "parabolic"},
    "tunnel": {"min": [0, 0], "max": [12, 14], "faces": {"y": "wall"}},
    "grid": {"cell": 0.05, "levels": 4, "refine": {"strip": {"min": [0, 3], "max": [12, 8], "level": 2}}},
    "bodies": {"disc": {"cylinder": {"centre": [4.3, 5.1], "diameter": 0.7}}},
    "reference": {"length": 0.7, "centre": [4, 5]},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 31},
    "output": {"probes": {"wall": [3.95, 5.1]}},
}

# The coarser level is one cell thick, and the finer one is not. Its box spans periodic x.
SHEET = {
    "fluid": {"kinematic_viscosity": 0.02},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0, 0], "max": [19, 21, 1], "faces": {"x": "periodic", "z": "periodic"}},
    "grid": {"cells": [19, 21, 1], "levels": 2, "refine": {"band": {"min": [0, 6, 0], "max": [19, 15, 1]}}},
    "start": {"flow": "wind", "noise": 0.1},
    "run": {"steps": 25},
}

# It all but touches the high periodic face of the next case.
ROLLER = {
    "cylinder": {"centre": [21.9, 6.3], "diameter": 4},
    "spin": {"centre": [21.9, 6.3], "axis": [0, 0, 1], "radius": 2, "surface_speed": 0.5},
}

# Modelled walls in a plane. The floor's layer crosses an interface, and the bodies' the periodic seam.
RIBBED = {
    "fluid": {"kinematic_viscosity": 2e-3, "acceleration": [0.002, 0]},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [24, 40], "faces": {"x": "periodic", "y": "wall"}},
    "grid": {"cell": 0.5, "levels": 2, "margin": 0, "wake": 0},
    "bodies": {
        "rib": {"box": {"min": [0.9, 1.3], "max": [5.2, 3.4]}, "rotate": [0, 0, 7], "roughness": 0.1},
        "roller": ROLLER,
        "blade": {"box": {"min": [9, 5], "max": [15, 5]}, "rotate": [0, 0, 2]},
    },
    "model": {"walls": "modelled"},
    "start": {"flow": "wind", "noise": 0.1},
    "run": {"steps": 25},
}

# A shell round a ball that two planes of symmetry cut.
SHELLED = {
    "fluid": {"reynolds": 150},
    "wind": {"speed": 1},
    "tunnel": {"min": [-3, 0, 0], "max": [3.5, 3, 2.75], "faces": {"ymin": "symmetry", "zmin": "symmetry"}},
    "grid": {"cell": 0.125, "levels": 2, "box_level": 1, "layers": 8},
    "bodies": {"ball": {"sphere": {"centre": [0.03, 0, 0], "diameter": 1.3}}},
    "reference": {"length": 1.3},
    "start": {"flow": "wind", "noise": 0.1},
    "run": {"steps": 15},
}

# Shells on two levels in a plane. The outer one reaches across a periodic face.
RINGED = {
    "fluid": {"reynolds": 80},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [10, 7.2], "faces": {"y": "periodic"}},
    "grid": {"cell": 0.05, "levels": 3, "box_level": 2, "layers": 8},
    "bodies": {"disc": {"cylinder": {"centre": [4.13, 1.72], "diameter": 1.7}}},
    "reference": {"length": 1.7},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 23},
}

# An interface crosses a spinning ball, a block that stands on the floor, and the floor.
CROSSED = {
    "fluid": {"reynolds": 200},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0, 0], "max": [5.5, 3.25, 3], "faces": {"zmin": "wall", "ymin": "symmetry"}},
    "grid": {"cell": 0.125, "levels": 2, "refine": {"front": {"min": [1, 0, 0], "max": [3, 2, 1.75]}}},
    "bodies": {
        "ball": {
            "sphere": {"centre": [2.63, 0.22, 1.31], "diameter": 1.4},
            "spin": {"centre": [2.63, 0.22, 1.31], "axis": [0, 1, 0], "radius": 0.7},
            "level": 1,
        },
        "block": {
            "box": {"min": [1.7, 1.2, -1], "max": [3.9, 1.9, 0.6]},
            "rotate": [0, 0, 6],
            "level": 1,
        },
    },
    "reference": {"length": 1.4, "centre": [2, 0.1, 1]},
    "model": {"walls": "resolved"},
    "start": {"flow": "wind", "noise": 0.1},
    "run": {"steps": 19},
}

# The same with modelled walls, over a rough belt.
SKIMMED = changed(
    CROSSED,
    fluid={"reynolds": 1e6},
    tunnel={"faces": {"zmin": "moving", "ymin": "symmetry"}, "roughness": 0.004},
    model={"walls": "modelled"},
)

# The block has no-slip walls, but for where it meets the belt.
MIXED = changed(SKIMMED, bodies={"block": CROSSED["bodies"]["block"] | {"transition": 1e9}})

# The belt alone has friction.
SLIPPERY = changed(SKIMMED, tunnel={"roughness": 0}, model={"walls": "frictionless"})

# A thin sheet crosses two interfaces, and the finer one also crosses a cavity that four more sheets seal.
PIERCED = {
    "fluid": {"reynolds": 2000},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [9.6, 7.2]},
    "grid": {"cell": 0.05, "levels": 3, "refine": {"nose": {"min": [2, 2], "max": [4, 5]}}},
    "bodies": {
        "sail": {"box": {"min": [2.1, 3.1], "max": [6.3, 3.1]}, "rotate": [0, 0, -5], "level": 2},
        "lid": {"box": {"min": [3.2, 4.63], "max": [4.7, 4.63]}, "level": 2},
        "base": {"box": {"min": [3.2, 3.81], "max": [4.7, 3.81]}, "level": 2},
        "front": {"box": {"min": [3.31, 3.7], "max": [3.31, 4.7]}, "level": 2},
        "back": {"box": {"min": [4.56, 3.7], "max": [4.56, 4.7]}, "level": 2},
    },
    "reference": {"length": 4},
    "model": {"walls": "resolved"},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 27},
}

# A slab parts a periodic channel in two, and an interface crosses both passages.
PARTED = {
    "fluid": {"kinematic_viscosity": 0.05, "density": 1, "acceleration": [0.4, 0]},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [4, 2], "faces": {"x": "periodic", "y": "wall"}},
    "grid": {"cell": 0.03125, "levels": 2, "refine": {"box": {"min": [1, 0.5], "max": [2.5, 1.5]}}},
    "bodies": {"slab": {"box": {"min": [-1, 0.9], "max": [5, 1.13]}, "level": 1}},
    "reference": {"length": 1, "area": 1},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 33},
}

# A closed box with three levels, whose interfaces have inner and outer corners, and meet walls and mirrors.
CORNERED = {
    "fluid": {"kinematic_viscosity": 0.01},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0, 0], "max": [12, 11, 10], "faces": {"x": "wall", "y": "slip", "z": "wall"}},
    "grid": {
        "cell": 0.25,
        "levels": 3,
        "refine": {
            "beam": {"min": [0, 0, 0], "max": [5, 2, 2]},
            "post": {"min": [0, 0, 0], "max": [2, 2, 4]},
        },
    },
    "start": {"flow": "taylor-green", "noise": 0.1},
    "run": {"steps": 11},
}

# A deep band round a tilted plate. It crosses two interfaces, and meets a slip face and the outlet.
BANDED = {
    "fluid": {"reynolds": 1e5},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [8, 6]},
    "grid": {"cell": 0.05, "levels": 3, "refine": {"nose": {"min": [2, 1], "max": [4, 2.5]}}},
    "bodies": {"plate": {"box": {"min": [2.6, 1.9], "max": [7.3, 2.2]}, "rotate": [0, 0, -9], "level": 2}},
    "reference": {"length": 4.7, "area": 4.7},
    "model": {"walls": "modelled", "transition": 0},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 41},
}

# The band fills a periodic channel, whose rows are no whole number of vectors.
DUCTED = {
    "fluid": {"kinematic_viscosity": 1e-3, "acceleration": [0.002, 0, 0]},
    "wind": {"speed": 1},
    "tunnel": {
        "min": [0, 0, 0],
        "max": [37, 5, 17],
        "faces": {"x": "periodic", "y": "periodic", "zmin": "wall", "zmax": "slip"},
    },
    "grid": {"cell": 1},
    "model": {"walls": "modelled", "smagorinsky": 0},
    "start": {"flow": "wind", "noise": 0.1},
    "run": {"steps": 40},
}

PROPELLER = {"rpm": 60, "blades": 3, "diameter": 1.2, "geometry": "blade.csv", "polar": "polar.csv"}

# Zones that overlap each other, a ball with modelled walls, and the floor.
ZONED = changed(
    SPHERE,
    fluid={"reynolds": 1e6},
    tunnel={"faces": {"zmin": "wall"}, "turntable": 10},
    regions={
        "core": {
            "box": {"min": [-0.9, -0.6, -2], "max": [-0.4, 0.5, 0.4]},
            "rotate": [0, 0, 20],
            "porous": {"viscous": 2, "inertial": 3, "axis": [1, 0, 0.2]},
        },
        "tree": {
            "mesh": "wedge.stl",
            "unit": "mm",
            "translate": [-0.7, -0.1, 0],
            "canopy": {"leaf_area_density": 2, "cd": 0.7},
        },
    },
    rotors={
        "fan": {"centre": [0.4, 0, 0], "axis": [-1, 0, 0.3], "diameter": 1.5, "thrust": 1, "torque": 0.1},
        "prop": PROPELLER | {"centre": [0.5, 0.2, -0.3], "axis": [-1, 0.4, 0], "rpm": -90},
    },
    attitude={"pitch": 4, "roll": -7, "heave": 0.05, "bodies": ["ball", "core", "fan"]},
    reference={"centre": [0.1, 0, -0.2], "pressure": [-1.3, 0.02, 0.5]},
    start={"flow": "rest", "noise": 0.1},
    run={"steps": 30},
)

# In a plane, during the ramp. The hedge crosses an interface, and the fan refines the grid round itself.
HEDGED = {
    "fluid": {"kinematic_viscosity": 0.01, "acceleration": [0.01, 0]},
    "wind": {"speed": 1, "profile": {"power": 0.2, "height": 1}},
    "tunnel": {"min": [0, 0], "max": [6, 3], "faces": {"ymin": "wall"}},
    "grid": {"cell": 0.1, "levels": 2, "wake": 0.5, "layers": 4},
    "regions": {
        "hedge": {"cylinder": {"centre": [1.2, 0.5], "diameter": 1.7}, "porous": {"inertial": 4}, "level": 1}
    },
    "rotors": {"fan": {"centre": [2.6, 1.2], "axis": [-1, 0.3], "diameter": 1.3, "thrust": 0.8}},
    "run": {"steps": 60},
}

# Still air, drawn in across edges and corners by a propeller that is gathering speed.
HOVERING = {
    "fluid": {"kinematic_viscosity": 1e-3},
    "wind": {"speed": 0},
    "tunnel": {"min": [-1.2, -1, -1.2], "max": [1.2, 1, 0.8]},
    "grid": {"cell": 0.1, "levels": 2, "margin": 0, "wake": 0},
    "rotors": {"prop": PROPELLER | {"centre": [0.03, 0.02, 0.1], "axis": [0.2, 0, 1]}},
    "reference": {"speed": 1},
    "run": {"steps": 30},
}

# Bodies that turn through the grid: a thin blade round a fixed post, and a wedge that dips into the floor.
WHIRLED = changed(
    SPHERE,
    fluid={"reynolds": 1e6},
    tunnel={"faces": {"zmin": "wall"}},
    bodies={
        "ball": {"cylinder": {"centre": [0, 0, 0], "axis": [1, 0, 0], "diameter": 0.3, "length": 1}},
        "blade": {
            "box": {"min": [0, -0.8, -0.25], "max": [0, 0.8, 0.25]},
            "rotate": [0, 25, 0],
            "spin": {"centre": [0, 0.01, 0], "axis": [1, 0, 0.4], "rpm": -50},
            "roughness": 0.002,
        },
        "wedge": {
            "mesh": "wedge.stl",
            "unit": "mm",
            "translate": [0.5, -0.4, -0.8],
            "spin": {"centre": [0.3, 0, 0.2], "axis": [0, 1, 0], "radius": 0.7, "moves": "body"},
            "transition": 1e9,
        },
    },
    start={"flow": "rest", "noise": 0.1},
    run={"steps": 60},
)

# A frictionless paddle in a plane, which gathers speed in the ramp, on the finer of two levels.
PADDLED = {
    "fluid": {"reynolds": 1e4},
    "wind": {"speed": 1},
    "tunnel": {"min": [0, 0], "max": [5, 3]},
    "grid": {"cell": 0.0625, "levels": 2, "layers": 8, "box_level": 1},
    "bodies": {
        "paddle": {"box": {"min": [1.8, 1.3], "max": [2.7, 1.6]}, "spin": {"centre": [2.2, 1.5], "rpm": 40}}
    },
    "reference": {"length": 1},
    "model": {"walls": "frictionless", "mach": 0.2},
    "start": {"flow": "wind", "noise": 0.05},
    "run": {"steps": 180},
}

# A site in an oblique wind with gusts. The inlet cuts through sloping terrain, which ends before the outlet.
GUSTY = {
    "wind": {"speed": 5, "direction": 235, "profile": {"table": "inflow.csv"}},
    "tunnel": {"min": [-20, -14, 0], "max": [24, 14, 24], "roughness": 0.05},
    "grid": {"cell": 2},
    "bodies": {
        "slope": {"box": {"min": [-60, -60, -9], "max": [3, 60, 3]}, "rotate": [4, 2, 0], "terrain": True},
        "house": {"box": {"min": [-3.1, -4.2, 0], "max": [5.2, 3.3, 11.4]}},
    },
    "reference": {"centre": [1, 2, 0]},
    "start": "rest",
    "run": {"steps": 40},
    "output": {"probes": {"roof": [2, 1, 14]}},
}

# Gusts come in on two levels, between periodic sides, and an oblique box makes a staircase of the interface.
TERRACED = {
    "wind": {"speed": 5, "direction": 300, "profile": {"roughness": 0.1, "height": 10}},
    "tunnel": {"min": [-16, -8, 0], "max": [16, 8, 20], "faces": {"y": "periodic"}},
    "grid": {"cell": 1, "levels": 2, "refine": {"street": {"min": [-30, 2, 0], "max": [-2, 9, 8]}}},
    "run": {"steps": 30},
}

# The finest cells do not reach the inlet, so the band is deeper over the ground than on the building.
BUILT_UP = {
    "wind": {"speed": 5, "profile": {"roughness": 0.1, "height": 10}},
    "tunnel": {"min": [-24, -8, 0], "max": [16, 8, 20], "faces": {"y": "periodic"}},
    "grid": {"cell": 1, "levels": 2, "refine": {"street": {"min": [-8, -8, 0], "max": [8, 8, 12]}}},
    "bodies": {"house": {"box": {"min": [1.2, -2.7, 0], "max": [5.4, 2.2, 6.3]}}},
    "run": {"steps": 20},
}

# Without gusts the band fills the tunnel, over a ridge in a plane.
RIDGED = {
    "wind": {"speed": 5, "profile": {"roughness": 0.1, "height": 10}},
    "tunnel": {"min": [0, 0], "max": [60, 30]},
    "grid": {"cell": 0.5, "levels": 2},
    "bodies": {"ridge": {"box": {"min": [20, -4], "max": [32, 2]}, "rotate": [0, 0, 5], "terrain": True}},
    "run": {"steps": 30},
    "output": {"fields": {"walk": {"above_ground": 1.5, "every": 0.1}, "mean": {}, "fields": {}}},
}


def polluted(case, **sources):
    """With smoke from a box that crosses every interface and split, and a second scalar from `sources`."""
    ends = list(zip(case["tunnel"]["min"], case["tunnel"]["max"], strict=True))
    box = {"min": [0.9 * low + 0.1 * high for low, high in ends], "max": case["tunnel"]["max"]}
    scalars = {"smoke": {"diffusivity": 0, "sources": {"field": {"box": box, "rate": 2}}}}
    return changed(case, scalars=scalars | {"NO": {"turbulent_schmidt": 0.3, "sources": sources}})


REFINED = {
    "terraced": TERRACED,
    "built-up": BUILT_UP,
    "ridged": RIDGED,
    "paddled": PADDLED,
    "hedged": HEDGED,
    "hovering": HOVERING,
    "banded": polluted(BANDED, edge={"point": [3.98, 1.2], "rate": 1e-3}),
    "ribbed": RIBBED,
    "nested": NESTED,
    "paired": polluted(PAIRED, seam={"point": [10.9, 13.9, 0], "rate": 1}),
    "striped": STRIPED,
    "sheet": SHEET,
    "shelled": SHELLED,
    "ringed": RINGED,
    "crossed": CROSSED,
    "skimmed": SKIMMED,
    "mixed": MIXED,
    "slippery": SLIPPERY,
    "pierced": polluted(PIERCED, cavity={"sphere": {"centre": [4, 4], "diameter": 0.8}, "rate": 1}),
    "parted": PARTED,
    "cornered": CORNERED,
}
ALL = {
    "car": CAR,
    "sealed": SEALED,
    "gliding": GLIDING,
    "busy": BUSY,
    "turbulent": polluted(
        TURBULENT,
        vent={"point": [-0.52, 0, 0], "rate": 1},
        yard={"mesh": "wedge.stl", "unit": "mm", "translate": [0.2, 0, -0.9], "rate": 5},
    ),
    "closed": CLOSED,
    "open": OPEN,
    "flat": FLAT,
    "ducted": DUCTED,
    "zoned": ZONED,
    "whirled": WHIRLED,
    "gusty": polluted(GUSTY, stack={"point": [8, 0, 9], "rate": 1}),
} | REFINED


def double(case):
    return changed(case, model={"precision": 64})


def short(case):
    return changed(case, model={"precision": 16})


def filmed(case, every, cell):
    """With every kind of field entry."""
    film = {"every": every, "cell": cell, "variables": ["speed", "vorticity", "q_criterion"]}
    entries = {"fields": {}, "mean": {}, "film": film, "spaced": {"mean": True, "cell": cell}}
    return changed(case, output={"fields": entries})


def write_wedge(path="wedge.stl"):
    """A tetrahedron in millimetres, of volume 7e7, as binary STL."""
    o, x, y, z = (0, 0, 0), (1000, 0, 0), (0, 700, 0), (0, 0, 600)
    triangles = [(o, y, x), (o, x, z), (o, z, y), (x, y, z)]
    records = (struct.pack("<12fH", 0, 0, 0, *a, *b, *c, 0) for a, b, c in triangles)
    Path(path).write_bytes(bytes(80) + struct.pack("<I", len(triangles)) + b"".join(records))


def write_inflow():
    Path("inflow.csv").write_text("z,u,k\n2,3,1\n6,4.4,1.2\n10,5,1.1\n18,5.6,0.8\n")


def write_blade():
    """The tables of PROPELLER."""
    Path("blade.csv").write_text("r,chord,twist\n0.1,0.12,50\n0.35,0.15,32\n0.6,0.08,22\n")
    Path("polar.csv").write_text("alpha,cl,cd\n-10,-0.7,0.04\n0,0.3,0.01\n10,1.2,0.03\n15,1.1,0.1\n")
