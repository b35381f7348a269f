# One of a stack of sheets along the wind. Alone, and turbulent on both sides, it has a Cd of 0.0081.
fluid: {reynolds: 2.0e+6}
wind: {speed: 1}
tunnel:
  min: [-0.5, 0]
  max: [1.75, 0.25]
  faces: {y: periodic}
grid: {cell: 0.0078125, levels: 2, layers: 8, box_level: 1}
bodies:
  sheet: {box: {min: [0, 0.125], max: [1, 0.125]}}
reference: {length: 1, area: 1}
model: {mach: 0.17, transition: 0}
start: {noise: 0}
run: {time: 5, average_from: 4}
output: {fields: {}}
