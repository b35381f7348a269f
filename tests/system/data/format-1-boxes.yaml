# format-1-boxes.nc is this case's checkpoint, from the last release whose levels were boxes. It has two boxes on a
# level, each with a body, an inflow and field sums. Every later release must resume it, so neither file may change.
wind: {speed: 1}
fluid: {kinematic_viscosity: 0.05}
tunnel: {min: [0, 0], max: [14, 44]}
grid: {cell: 0.5, levels: 2, margin: 0, wake: 0}
bodies:
  disc: {cylinder: {centre: [5.2, 5.1], diameter: 2.5}}
  block: {box: {min: [3.1, 33.2], max: [4.9, 35.4]}}
model: {precision: 16}
start: {noise: 0.1}
run: {steps: 40, average_from: 0.5}
output:
  every: 0.3
  fields:
    strip: {mean: true, min: [6.2, 2], max: [8.2, 43], cell: 0.5}
    sparse: {mean: true, cell: 3}
