# A sphere at Re 100, on 24 cells a diameter. Unbounded, its Cd is 1.0852 (Fornberg 1988).
# The flow is steady and axisymmetric, so a quarter of the tunnel, which is 16 diameters wide, is enough.
fluid: {reynolds: 100}
wind: {speed: 1}
tunnel:
  min: [-8, 0, 0]
  max: [16, 8, 8]
  faces: {ymin: symmetry, zmin: symmetry}
grid: {cells: [576, 192, 192]}
bodies:
  ball: {sphere: {diameter: 1}}
reference: {length: 1}
run: {time: 30, average_from: 25}
output: {fields: {}}
