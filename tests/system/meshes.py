"""Meshes of the shapes that users bring. Each is a list of faces, and a face is a list of points."""

from pathlib import Path

import numpy as np


def write(path, *meshes):
    lines = []
    for face in (face for mesh in meshes for face in mesh):
        lines += [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in face]
        lines.append("f " + " ".join(str(i) for i in range(-len(face), 0)))
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("\n".join(lines) + "\n")
    return str(path)


def loft(*rings, caps=True):
    count = len(rings[0])
    sides = [
        [a[i], a[(i + 1) % count], b[(i + 1) % count], b[i]]
        for a, b in zip(rings, rings[1:], strict=False)
        for i in range(count)
    ]
    return sides + ([list(rings[0])[::-1], list(rings[-1])] if caps else [])


def box(low, high):
    corners = [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])]
    return loft(*([(x, y, z) for x, y in corners] for z in (low[2], high[2])))


def rod(start, end, *radii, sides=24, caps=True):
    """With its radii evenly spaced from end to end."""
    start, end = np.array(start, dtype=float), np.array(end, dtype=float)
    u, v = np.linalg.svd([end - start])[2][1:]
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    radii = radii * 2 if len(radii) == 1 else radii
    middles = np.linspace(start, end, len(radii))
    rings = [
        [middle + radius * (np.cos(a) * u + np.sin(a) * v) for a in angles]
        for middle, radius in zip(middles, radii, strict=True)
    ]
    return loft(*rings, caps=caps)


def aerofoil(nose, chord):
    """A NACA 0012 in a plane of constant y."""
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    x = (1 - np.cos(angles)) / 2
    half = 0.6 * (0.2969 * np.sqrt(x) - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)
    return np.array(nose) + chord * np.stack([x, 0 * x, half * np.sign(np.sin(angles))], axis=1)


def wing(span, root, tip=None, sweep=0, rise=0, at=(0, 0, 0), caps=True):
    """`sweep` and `rise` are those of the tips' noses."""
    stations = [
        ((sweep, -span / 2, rise), tip or root),
        ((0, 0, 0), root),
        ((sweep, span / 2, rise), tip or root),
    ]
    return loft(*(aerofoil(np.add(nose, at), chord) for nose, chord in stations), caps=caps)


def terrain(side, height, count=12):
    """An open sheet, from a function of x and y."""
    marks = np.linspace(0, side, count + 1)
    pairs = list(zip(marks, marks[1:], strict=False))
    return [
        [(x, y, height(x, y)) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
        for x0, x1 in pairs
        for y0, y1 in pairs
    ]


def district(rows, pitch, side, height, ground=lambda x, y: 0):
    corners = [(i * pitch, j * pitch) for i in range(rows) for j in range(rows)]
    boxes = (box((x, y, ground(x, y)), (x + side, y + side, ground(x, y) + height)) for x, y in corners)
    return [face for each in boxes for face in each]
