# A quarter of a sphere with turbulent layers, for the pressure on its front.
fluid: {reynolds: 2.0e+6}
wind: {speed: 1}
tunnel:
  min: [-4, 0, 0]
  max: [6, 4, 4]
  faces: {ymin: symmetry, zmin: symmetry}
grid: {cell: 0.03125, levels: 4}
bodies:
  ball: {sphere: {centre: [0.01, 0, 0], diameter: 1}}
reference: {length: 1}
model: {mach: 0.17}
run: {time: 8, average_from: 5}
output: {fields: {}}
