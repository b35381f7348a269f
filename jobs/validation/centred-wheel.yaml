# A rolling wheel on the plane of symmetry of the tunnel and the grid. Without noise it has no side force.
fluid: {reynolds: 7.0e+5}
wind: {speed: 1}
tunnel:
  min: [-2, -1.5, 0]
  max: [3, 1.5, 2]
  faces: {zmin: moving}
grid: {cell: 0.125}
bodies:
  wheel:
    cylinder: {centre: [0, 0, 0.48], axis: [0, 1, 0], diameter: 1, length: 0.4}
    spin: {centre: [0, 0, 0.48], axis: [0, -1, 0], radius: 0.5}
reference: {length: 1, area: 0.4}
model: {mach: 0.17}
start: {noise: 0}
run: {time: 10, average_from: 6}
output: {fields: {}}
