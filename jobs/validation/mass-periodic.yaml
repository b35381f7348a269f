# A body force drives the flow through an endless lattice of spheres for over 100 diameters. Interpolated walls
# leak, and no outlet makes up for it, so this shows whether `mass` in history.csv holds.
fluid: {reynolds: 100, acceleration: [0.06, 0.02, 0.01]}
wind: {speed: 1} # about what the force keeps up
tunnel:
  min: [0, 0, 0]
  max: [2, 2, 2]
  faces: {x: periodic, y: periodic, z: periodic}
grid: {cell: 0.04}
bodies:
  ball: {sphere: {centre: [0.93, 1.01, 1.07], diameter: 1}}
reference: {length: 1}
run: {time: 130}
output: {fields: {}}
