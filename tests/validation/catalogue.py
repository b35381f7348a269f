"""Every check, by the name that the command line takes."""

from collections.abc import Callable
from functools import partial

import ahmed
import benchmarks
import car
import crossings
import interfaces
import momentum
import properties
import refined
import storage
import surfaces
import turbulent
import vortex
from findings import Outcome
from tunnel import Tunnel

Check = Callable[[Tunnel], Outcome]

BENCHMARKS: dict[str, Check] = {
    "turek-2d1": benchmarks.turek_2d1,
    "turek-2d2": benchmarks.turek_2d2,
    "turek-2d2-fine": benchmarks.turek_2d2_fine,
    "turek-3d1z": benchmarks.turek_3d1z,
    "cavity": benchmarks.cavity,
    "sphere-100": benchmarks.sphere_100,
    "sphere-300": benchmarks.sphere_300,
    "taylor-green": benchmarks.taylor_green,
    "couette": benchmarks.couette,
}
PROPERTIES: dict[str, Check] = {
    "placement": properties.placement,
    "mirror": properties.mirror,
    "still-fluid": properties.still_fluid,
    "buoyancy": properties.buoyancy,
    "wheel": properties.wheel,
    "pulse": properties.pulse,
    "short-outlet": properties.short_outlet,
    "gentle-start": properties.gentle_start,
    "cube": properties.cube,
    "mass-closed": properties.mass_closed,
    "mass-periodic": properties.mass_periodic,
}
STORAGE: dict[str, Check] = {
    **{
        f"{name}-16": partial(storage.steady_drag, case=name)
        for name in ("turek-2d1", "turek-3d1z", "sphere-100")
    },
    "couette-16": storage.couette_torque,
    "taylor-green-16": storage.taylor_green,
}
REFINEMENT: dict[str, Check] = {
    "uniform-wind": interfaces.uniform_wind,
    "taylor-green-box": interfaces.taylor_green,
    "poiseuille-box": interfaces.poiseuille,
    "vortex": vortex.crossing,
    "turek-2d1-refined": refined.turek_2d1,
    "sphere-300-refined": refined.sphere_300,
    "turek-2d1-crossed": crossings.turek_2d1,
    "sphere-300-crossed": partial(crossings.sphere_300, cells=40, levels=3),
    "sphere-300-crossed-fine": partial(crossings.sphere_300, cells=80, levels=4),
    "naca-0012-nose": crossings.aerofoil_nose,
    "crossed-walls": crossings.stability,
    "mass-levels": interfaces.closed_box,
    "cylinder-100": refined.cylinder_100,
    "sphere-3700": refined.sphere_3700,
    "ahmed": ahmed.quiet_interfaces,
}
WALLS: dict[str, Check] = {
    **{
        f"channel-{reynolds}": partial(turbulent.channel, friction_reynolds=reynolds)
        for reynolds in (2000, 20000)
    },
    "sharp-cube": turbulent.cube,
    "facing-plate": turbulent.plate,
    "square": turbulent.square_cylinder,
    "naca-0012": turbulent.aerofoil,
    "ahmed-drag": car.drag,
}
SURFACE: dict[str, Check] = {
    "surface-poiseuille": surfaces.poiseuille,
    "surface-couette": surfaces.couette,
    "surface-turek": surfaces.turek_2d1,
    "surface-channel": surfaces.turbulent_channel,
    "surface-sphere": surfaces.turbulent_sphere,
}
MOMENTUM: dict[str, Check] = {
    "momentum-cylinder": momentum.cylinder,
    "momentum-sphere": momentum.sphere,
    "momentum-cube": momentum.cube,
    "momentum-ball": momentum.turbulent_sphere,
    "momentum-aerofoil": momentum.aerofoil,
    "momentum-ahmed": momentum.ahmed_body,
}
CHECKS = BENCHMARKS | PROPERTIES | STORAGE | REFINEMENT | WALLS | MOMENTUM | SURFACE
