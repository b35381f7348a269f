"""What must hold on any grid."""

import netCDF4
import numpy as np
import published
from findings import Finding, Outcome, at_least, at_most, consistency, curve, guard, near, within
from momentum import LEAK_MARGIN
from results import Results
from tunnel import Tunnel

PLACED_CELL = 0.05


def placement(tunnel: Tunnel) -> Outcome:
    """A sphere's drag depends neither on where it lies in the grid nor on how it is given."""

    def drag(overrides: dict[str, object]) -> float:
        return tunnel.run("sphere-placed", overrides).total("cd", "mean")

    centred = drag({})
    quarter, half = (drag({"bodies.ball.translate": [share * PLACED_CELL] * 3}) for share in (0.25, 0.5))
    meshed = drag({"bodies.ball.mesh": tunnel.shape("ball.stl")})
    return Outcome(
        [
            consistency(within("Cd moved a quarter cell, against unmoved", quarter, centred, 0.005)),
            consistency(within("Cd moved half a cell, against unmoved", half, centred, 0.005)),
            consistency(within("Cd from an STL, against the exact shape", meshed, centred, 0.001)),
        ]
    )


def mirror(tunnel: Tunnel) -> Outcome:
    original = tunnel.run("mirror")
    block, ball = original.case["bodies"]["block"], original.case["bodies"]["ball"]
    polar, axial = np.array([1, -1, 1]), np.array([-1, 1, -1])
    vectors = {
        "bodies.block.translate": (block["translate"], polar),
        "bodies.block.rotate": (block["rotate"], axial),
        "bodies.ball.translate": (ball["translate"], polar),
        "bodies.ball.spin.axis": (ball["spin"]["axis"], axial),
    }
    image = tunnel.run(
        "mirror", {key: (np.array(v, float) * signs).tolist() for key, (v, signs) in vectors.items()}
    )

    def mismatch(columns: tuple[str, ...], signs: list[int]) -> float:
        pairs = [[run.mean_loads(body, *columns) for run in (original, image)] for body in ("block", "ball")]
        return float(np.max([np.linalg.norm(b - a * signs) / np.linalg.norm(a) for a, b in pairs]))

    forces, moments = (
        mismatch(("fx", "fy", "fz"), polar.tolist()),
        mismatch(("mx", "my", "mz"), axial.tolist()),
    )
    return Outcome(
        [
            consistency(near("Mismatch of forces, relative", forces, 0, 1e-4)),
            consistency(near("Mismatch of moments, relative", moments, 0, 1e-4)),
        ]
    )


PARTLY_WETTED = {
    "on the floor": ["standing"],
    "overlapping": ["left", "right"],
    "through a face": ["piercing"],
}


def still_fluid(tunnel: Tunnel) -> Outcome:
    """The absolute pressure, if it leaked into the forces, would give coefficients near 200."""
    results = tunnel.run("still-fluid")
    return Outcome(
        [
            near(
                f"Force coefficient, {place}",
                np.max([np.linalg.norm(results.mean_loads(body, "cd", "cs", "cl")) for body in bodies]),
                0,
                1e-4,
            )
            for place, bodies in PARTLY_WETTED.items()
        ]
    )


def buoyancy(tunnel: Tunnel) -> Outcome:
    """Under gravity the same still fluid must press on just the wetted part of each body.

    The error is of first order along the line where a body meets a wall, so this takes a finer grid.
    """
    gravity, radius = 0.2, 0.4
    finer = {"grid.cells": [180, 120, 120], "model.mach": 0.09}
    results = tunnel.run("still-fluid", {**finer, "fluid.acceleration": [0, 0, -gravity]})
    disc = np.pi * radius**2
    standing, piercing, spheres = 0.5 * disc, 0.75 * disc, 9 / 4 * np.pi * radius**3
    # Gauge pressure is zero at the height of the fluid's centroid.
    level = (12 - 0.25 * standing - 1.21 * spheres - 1.27 * piercing) / (12 - standing - spheres - piercing)
    volumes = {
        "on the floor": [0, 0, (0.5 - level) * disc],
        "overlapping": [0, 0, spheres],
        "through a face": [0, (level - 1.27) * disc, piercing],
    }
    findings = []
    for place, bodies in PARTLY_WETTED.items():
        exact = results.density * gravity * np.array(volumes[place])
        force = np.sum([results.mean_loads(body, "fx", "fy", "fz") for body in bodies], axis=0)
        error = float(np.linalg.norm(force - exact) / np.linalg.norm(exact))
        findings.append(guard(near(f"Error of the force / exact, {place}", error, 0, 0.02)))
    return Outcome(findings)


def top_speed(results: Results) -> float:
    return float(results.history("speed_max").max()) / results.speed


def wheel(tunnel: Tunnel) -> Outcome:
    """An ideal fluid passes a cylinder at twice the wind's speed, so anything faster is a jet.

    The wheel and belt do pump air into the wedge between them. The limit on pressure has no theory behind it:
    it is half of what cells in the wedge reach if their walls are left moving.
    """
    results = tunnel.run("wheel")
    fields = results.fields()
    z, y, x = np.meshgrid(fields["z"], fields["y"], fields["x"], indexing="ij", sparse=True)
    is_near = (np.abs(x) < 0.24) & (np.abs(y) < 0.24) & (z < 0.08) & (fields["solid"] == 0)
    speeds = np.sqrt(sum(fields[name][is_near] ** 2 for name in ("ux", "uy", "uz")))
    cp = np.abs(fields["p"][is_near]).max() / (results.density * results.speed**2 / 2)
    return Outcome(
        [
            at_most("Largest Cp round the contact patch, either sign", cp, 10),
            at_most("Top speed round the contact patch / belt's", speeds.max() / results.speed, 2),
            at_most("Top speed anywhere, ever / belt's", top_speed(results), 3),
        ]
    )


def pulse(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("pulse")
    sound = results.speed / float(results.case["model"]["mach"])
    crossings = results.history("time") * sound / float(results.case["tunnel"]["max"][0])
    pressures = np.maximum(results.history("p_max"), -results.history("p_min"))
    pressures /= pressures.max()
    return Outcome(
        [at_most("Pressure left after 15 crossings / peak", pressures[crossings >= 15].max(), 0.01)],
        {"pressure": curve(crossings, pressures)},
    )


def short_outlet(tunnel: Tunnel) -> Outcome:
    results = tunnel.run("short-outlet")
    slowest = results.figure("probes", "outlet", "ux", "min") / results.speed
    return Outcome(
        [
            at_most("Least ux at the outlet / wind (the wake is there)", slowest, 0.1),
            at_most("Top speed anywhere, ever / wind", top_speed(results), 3),
        ]
    )


def gentle_start(tunnel: Tunnel) -> Outcome:
    """Sound crosses the tunnel ten times in the window, which a cubic cannot follow; the settling it can."""
    results = tunnel.run("gentle-start")
    times, drags = results.averaged_rows("cd")
    ripple = drags - np.polyval(np.polyfit(times, drags, 3), times)
    whole = (results.column("forces.csv", name, body="total") for name in ("time", "cd"))
    return Outcome(
        [at_most("Ripple in Cd, rms / mean", ripple.std() / drags.mean(), 0.001)], {"cd": curve(*whole)}
    )


def cube(tunnel: Tunnel) -> Outcome:
    """The drag's tolerance allows for the handbooks' own 10%, and as much again for blockage."""
    results = tunnel.run("cube")
    return Outcome(
        [
            at_most("Top speed anywhere in 100 lengths / wind", top_speed(results), 3),
            guard(within("Cd", results.total("cd", "mean"), published.CUBE_CD, 0.2)),
        ]
    )


def uncorrected_leak(results: Results) -> float:
    """The share of the mass that the walls add in a step, over the last quarter of a run. The solver restores
    the mass at each multiple of an interval, so a row shows the leak of the steps since then. NaN if the
    leak is so large that every step is corrected."""
    with netCDF4.Dataset(results.folder / "checkpoint.nc") as file:
        interval = int(np.frombuffer(file["clock"][:].tobytes(), "<i8")[2])
    steps, masses = results.history("step"), results.history("mass")
    is_late = steps > 0.75 * steps[-1]
    since, drift = steps[is_late] % interval, masses[is_late] / masses[0] - 1
    since = since - since.mean()  # or the rounding of the first mass would pass for a leak
    return float(drift @ since / (since @ since)) if since.any() else np.nan


def conservation(tunnel: Tunnel, case: str) -> list[Finding]:
    """Rows a prime number of steps apart meet every phase of the solver's periodic correction."""
    time_step = tunnel.run(case, {"run.steps": 1}).figure("time_step")
    results = tunnel.run(case, {"output.every": 37 * time_step, "output.checkpoint": "1h"})
    masses, leak = results.history("mass"), uncorrected_leak(results)
    stream = results.density * results.speed * results.figure("reference", "area")
    return [
        near("Uncorrected leak / ρ U A", leak * masses[0] / time_step / stream, 0, LEAK_MARGIN),
        guard(near("Uncorrected leak a step / mass", leak, 0, 1e-5)),
        guard(near("Largest change of mass, corrected", np.abs(masses / masses[0] - 1).max(), 0, 1e-4)),
    ]


def mass_closed(tunnel: Tunnel) -> Outcome:
    return Outcome(conservation(tunnel, "mass-closed"))


def mass_periodic(tunnel: Tunnel) -> Outcome:
    findings = conservation(tunnel, "mass-periodic")
    results = tunnel.runs[-1]
    travel = np.sqrt(2 * results.history("kinetic_energy")).mean() * results.figure("time")
    diameters = travel / results.figure("reference", "length")
    return Outcome([*findings, at_least("Diameters travelled", diameters, 100)])
