# Bodies that the fluid wets only in part, in a closed tank: one stands on the floor, two overlap, and one
# pierces a side. The fluid is stirred and left to settle, after which nothing may push on them.
# With --set fluid.acceleration=[0,0,-0.2] they feel buoyancy, and still nothing sideways.
fluid: {density: 1000, kinematic_viscosity: 0.1}
wind: {speed: 1} # scales the noise and the time step
tunnel:
  min: [0, 0, 0]
  max: [3, 2, 2]
  faces: {x: slip, ymax: wall, zmin: wall}
grid: {cell: 0.025}
bodies:
  standing: {cylinder: {centre: [0.71, 0.58, 0.25], diameter: 0.8, length: 0.5}}
  left: {sphere: {centre: [1.83, 0.72, 1.21], diameter: 0.8}}
  right: {sphere: {centre: [2.23, 0.72, 1.21], diameter: 0.8}}
  piercing: {cylinder: {centre: [0.83, 2, 1.27], axis: [0, 1, 0], diameter: 0.8, length: 1.5}}
reference: {length: 0.8, area: 0.5}
start: {flow: rest, noise: 0.5}
run: {time: 30, average_from: 24}
output: {fields: {}}
