# The body of ahmed-drag.yaml, with 1 mm cells at the surface and 2 mm in the near wake, for one large GPU.
# `jobs/ahmed.py --out ahmed.stl` writes its mesh.
wind: {speed: 40}
tunnel:
  min: [-1.536, -0.96, 0]
  max: [4.608, 0.96, 1.44]
  faces: {zmin: wall}
grid:
  cell: 0.001
  levels: 6
  layers: 12
  box_level: 1
  margin: 0.2
  wake: 1.25   # 0.42 m, a little over the body's width
bodies:
  car: {mesh: ahmed.stl, unit: mm}
reference: {length: 1.044, area: 0.11503}
model: {mach: 0.15}
start: {flow: wind, noise: 0.01} # or the wake would stay mirror-symmetric
run: {time: 0.3, average_from: 0.12}
