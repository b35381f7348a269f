# Vortices decay in a closed box, across interfaces that have inner and outer corners and meet the walls.
# With no body and no moving wall, nothing corrects the mass.
fluid: {density: 1, kinematic_viscosity: 0.001}
wind: {speed: 1}
tunnel:
  min: [0, 0, 0]
  max: [1, 1, 1]
  faces: {x: wall, y: wall, z: wall}
grid:
  cell: 0.015625
  levels: 3
  refine:
    post: {min: [0.375, 0.375, 0], max: [0.625, 0.625, 0.5]}
    beam: {min: [0, 0.375, 0.25], max: [0.625, 0.625, 0.5]}
model: {precision: 64}
start: {flow: taylor-green, noise: 0.05}
run: {steps: 1000}
output: {fields: {}}
