"""Every check, by the name that the command line takes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import ahmed
import benchmarks
import car
import interfaces
import properties
import refined
import storage
import surfaces
import turbulent
import vortex
from findings import Outcome
from tunnel import Tunnel


class Check(NamedTuple):
    measure: Callable[[Tunnel], Outcome]
    resolution: str


BENCHMARKS = {
    "turek-2d1": Check(benchmarks.turek_2d1, "40 a diameter"),
    "turek-2d2": Check(benchmarks.turek_2d2, "40 a diameter"),
    "turek-2d2-fine": Check(benchmarks.turek_2d2_fine, "80 a diameter"),
    "turek-3d1z": Check(benchmarks.turek_3d1z, "30 a diameter"),
    "cavity": Check(benchmarks.cavity, "256 a side"),
    "sphere-100": Check(benchmarks.sphere_100, "24 a diameter"),
    "sphere-300": Check(benchmarks.sphere_300, "40 a diameter"),
    "taylor-green": Check(benchmarks.taylor_green, "256 a side"),
    "couette": Check(benchmarks.couette, "8, 16 and 32 across the gap"),
}
PROPERTIES = {
    "placement": Check(properties.placement, "20 a diameter"),
    "mirror": Check(properties.mirror, "40 along the block"),
    "still-fluid": Check(properties.still_fluid, "32 a diameter"),
    "buoyancy": Check(properties.buoyancy, "48 a diameter"),
    "wheel": Check(properties.wheel, "64 a diameter"),
    "pulse": Check(properties.pulse, "256 along the tunnel"),
    "short-outlet": Check(properties.short_outlet, "25 across the plate"),
    "gentle-start": Check(properties.gentle_start, "25 a diameter"),
    "cube": Check(properties.cube, "24 an edge"),
    "mass-closed": Check(properties.mass_closed, "50 a diameter"),
    "mass-periodic": Check(properties.mass_periodic, "25 a diameter"),
}
STORAGE = {
    **{
        f"{name}-16": Check(partial(storage.steady_drag, case=name), BENCHMARKS[name].resolution)
        for name in ("turek-2d1", "turek-3d1z", "sphere-100")
    },
    "couette-16": Check(storage.couette_torque, "32 across the gap"),
    "taylor-green-16": Check(storage.taylor_green, BENCHMARKS["taylor-green"].resolution),
}
REFINEMENT = {
    "uniform-wind": Check(interfaces.uniform_wind, "24 along the tunnel, 3 levels"),
    "taylor-green-box": Check(interfaces.taylor_green, "32, 64 and 128 a side, 2 levels"),
    "poiseuille-box": Check(interfaces.poiseuille, "16, 32 and 64 across, 2 levels"),
    "vortex": Check(vortex.crossing, "4 a radius, and 8 in the box"),
    "turek-2d1-refined": Check(refined.turek_2d1, "40 a diameter, 3 levels"),
    "sphere-300-refined": Check(refined.sphere_300, "40 a diameter, 3 levels"),
    "cylinder-100": Check(refined.cylinder_100, "32 a diameter, 6 levels"),
    "sphere-3700": Check(refined.sphere_3700, "48 a diameter, 5 levels"),
    "ahmed": Check(ahmed.quiet_interfaces, "522 along the body, 5 levels"),
}
WALLS = {
    **{
        f"channel-{reynolds}": Check(
            partial(turbulent.channel, friction_reynolds=reynolds), "16 a half-height"
        )
        for reynolds in (2000, 20000)
    },
    "sharp-cube": Check(turbulent.cube, "24 and 48 an edge"),
    "facing-plate": Check(turbulent.plate, "24 and 48 an edge"),
    "square": Check(turbulent.square_cylinder, "32 and 48 a side, 5 levels"),
    "naca-0012": Check(turbulent.aerofoil, "400 a chord, 8 levels"),
    "ahmed-drag": Check(car.drag, "522 and 348 along the body, 5 levels"),
}
SURFACE = {
    "surface-poiseuille": Check(surfaces.poiseuille, "16 a half-height"),
    "surface-couette": Check(surfaces.couette, "16 across the gap"),
    "surface-turek": Check(surfaces.turek_2d1, "20 a diameter"),
    "surface-channel": Check(surfaces.turbulent_channel, "8 a half-height"),
    "surface-sphere": Check(surfaces.turbulent_sphere, "32 a diameter, 4 levels"),
}
CHECKS = BENCHMARKS | PROPERTIES | STORAGE | REFINEMENT | WALLS | SURFACE
