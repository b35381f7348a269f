# Circular Couette flow at Re 10: oil between a spinning rotor of radius 10 mm and a still cup of radius 20 mm,
# on 32 cells across the gap. Velocity and torque are known exactly.
# The cup is a mesh, which `tests/validation/shapes.py FOLDER` writes.
fluid: {density: 900, kinematic_viscosity: 1.0e-4}
wind: {speed: 0.1} # of the rotor's surface
tunnel:
  min: [-0.0225, -0.0225]
  max: [0.0225, 0.0225]
  faces: {x: wall, y: wall}
grid: {cell: 0.0003125}
bodies:
  rotor: {cylinder: {diameter: 0.02}, spin: {centre: [0, 0], radius: 0.01}}
  cup: {mesh: cup.stl}
reference: {length: 0.01, area: 0.02}
# To see the order, halve `mach` with the cell: the error from compressibility then falls as the grid's does.
model: {mach: 0.025, precision: 64}
start: rest
run: {time: 1.5, average_from: 1.4}
output: {every: 0.05}
