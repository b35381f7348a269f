# A square plate facing the wind at Re 660,000, with the outlet so close that it cuts through the wake's backflow.
wind: {speed: 10}
tunnel:
  min: [-3, -2.5, -2.5]
  max: [1.5, 2.5, 2.5]
grid: {cell: 0.04}
bodies:
  plate: {box: {min: [-0.1, -0.5, -0.5], max: [0.1, 0.5, 0.5]}}
reference: {length: 1}
start: {flow: wind, noise: 0.01}
run: {time: 5} # 50 widths of the plate
output:
  probes: {outlet: [1.5, 0, 0]}
  fields: {}
