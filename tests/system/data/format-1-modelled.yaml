# format-1-modelled.nc is this case's checkpoint, from a release that had no model.transition. Every later release
# must resume it, so neither file may change.
wind: {speed: 1}
fluid: {reynolds: 1e6}
tunnel: {min: [0, 0], max: [16, 10]}
grid: {cell: 1}
bodies:
  post: {cylinder: {centre: [6, 4.8], diameter: 4}}
reference: {length: 100}
run: {steps: 90}
output: {every: 0.5, fields: {}}
