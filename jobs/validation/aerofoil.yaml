# An aerofoil between slip walls, where its starting vortex and the inlet's upwash die away exponentially.
# The checks correct its coefficients to free air. `tests/validation/lofts.py .` writes the meshes.
fluid: {reynolds: 6.0e+6}
wind: {speed: 1}
tunnel: {min: [-8, -4], max: [8.96, 4]}
grid: {cell: 0.005, levels: 6, box_level: 2, margin: 0.5, wake: 2}
bodies:
  wing: {mesh: naca-0012.obj, pivot: [0.25, 0]}
reference: {length: 1, area: 1, centre: [0.25, 0]}
model: {mach: 0.15} # as in Ladson's tunnel
start: {noise: 0}
run: {time: 28, average_from: 24} # until about 23, the starting vortex adds drag
output: {fields: {}}
