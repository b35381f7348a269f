# A sphere whose laminar layer is thinner than a cell. It must separate early, for a Cd near 0.5 (Achenbach 1972).
fluid: {reynolds: 1.0e+5}
wind: {speed: 1}
tunnel: {min: [-4, -3.2, -3.2], max: [8, 3.2, 3.2]}
grid: {cell: 0.025, levels: 5, layers: 8, box_level: 1}
bodies:
  ball: {sphere: {centre: [0.003, 0.005, 0.007], diameter: 1}}
reference: {length: 1}
model: {mach: 0.17}
run: {time: 45, average_from: 15}
output: {fields: {}}
