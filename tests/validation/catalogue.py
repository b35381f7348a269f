"""Every check, by the name that the command line takes."""

from collections.abc import Callable
from functools import partial

import aerofoils
import ahmed
import benchmarks
import channels
import crossings
import dispersion
import drivaer
import empty_site
import house
import hump
import interfaces
import measured_sites
import momentum
import properties
import refined
import round_bodies
import sheets
import slant
import smoothness
import stilts
import storage
import surfaces
import swept_wing
import turbulent
import turning
import vortex
import zones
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
    "frictionless": aerofoils.check_frictionless,
    "naca-0012": partial(aerofoils.check_naca, nose=0),
    "naca-0012-fine-nose": partial(aerofoils.check_naca, nose=2),
    "naca-0012-stall": partial(aerofoils.check_stall, nose=0),
    "naca-0012-stall-fine-nose": partial(aerofoils.check_stall, nose=2),
    "eppler-387": aerofoils.check_eppler,
    "drone-wing": aerofoils.check_drone,
    "swept-wing": swept_wing.check,
    "sheet": sheets.check,
    **{
        f"channel-{name}{ending}": partial(channels.check, re=re, dimensions=dimensions, roughness=roughness)
        for ending, dimensions in (("-2d", 2), ("", 3))
        for name, re, roughness in (("2000", 2000, 0.0), ("20000", 20000, 0.0), ("rough", 20000, 0.001))
    },
    "hump": hump.check,
    "cylinder-placed": round_bodies.check_cylinder,
    "symmetry": round_bodies.check_symmetry,
    "sphere-subcritical": round_bodies.check_sphere,
    "smoothness": smoothness.check,
    "sharp-cube": turbulent.check_cube,
    "facing-plate": turbulent.check_plate,
    "square": turbulent.check_square,
    "ahmed-slant": slant.check,
    "ahmed-drag": stilts.check,
    "drivaer": drivaer.check,
    "turning-cylinder": turning.check_cylinder,
    "turning-aerofoil": turning.check_aerofoil,
    "hovering-rotor": turning.check_rotor,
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
    "momentum-cube": partial(momentum.check, measure=momentum.cube, grids=(16, 24, 32)),
    "momentum-ball": partial(momentum.check, measure=momentum.turbulent_sphere, grids=(16, 32, 48)),
    "momentum-aerofoil": partial(
        momentum.check, measure=momentum.aerofoil, grids=(200, 400, 800), has_lift=True
    ),
    "momentum-ahmed": partial(
        momentum.check, measure=momentum.ahmed_body, grids=(174, 261, 348), has_lift=True
    ),
}
ZONES: dict[str, Check] = {
    "porous-plug": zones.check_plug,
    "porous-disc": zones.check_porous_disc,
    "actuator-disc": zones.check_actuator_disc,
    "apc-10x7": zones.check_propeller,
}
SCALARS: dict[str, Check] = {
    "plume": dispersion.check_plume,
    "scalar-amount": dispersion.check_amount,
    "scalar-uniform": dispersion.check_uniform,
}
EMPTY_SITES: dict[str, Check] = {
    "empty-site": partial(empty_site.check, roughness=0.5),
    "empty-site-smooth": partial(empty_site.check, roughness=0.03),
    "refined-site": empty_site.check_refined,
}
MEASURED_SITES: dict[str, Check] = {
    "aij-a": measured_sites.check_block,
    "aij-g": measured_sites.check_trees,
    "aij-h": measured_sites.check_tracer,
    "gabled-house": house.check,
}
CHECKS = BENCHMARKS | PROPERTIES | STORAGE | REFINEMENT | WALLS | MOMENTUM | SURFACE | ZONES | SCALARS
CHECKS |= EMPTY_SITES | MEASURED_SITES
