# A cylinder beyond its drag crisis, in two dimensions. Wherever it lies in the grid, it has no mean lift.
fluid: {reynolds: 1.0e+6}
wind: {speed: 1}
tunnel: {min: [-6, -6], max: [12, 6]}
grid: {cell: 0.025, levels: 5, box_level: 1}
bodies:
  post: {cylinder: {diameter: 1}}
reference: {length: 1, area: 1}
model: {mach: 0.15}
run: {time: 130, average_from: 30}
output: {fields: {}}
