# The Ahmed body with a 25 degree slant, on four levels, for 20 lengths of flow. `jobs/ahmed.py --out ahmed.stl`
# writes its mesh. Walls are no-slip, so this tests the interfaces and not the drag.
wind: {speed: 40}
tunnel:
  min: [-2.048, -0.96, 0]
  max: [5.248, 0.96, 1.408]
  faces: {zmin: wall}
grid: {cell: 0.004, levels: 4}
bodies:
  car: {mesh: ahmed.stl, unit: mm, parts: [nose, sides, slant, base]}
  front-left: {cylinder: {centre: [0.202, -0.1635, 0.025], diameter: 0.03, length: 0.06}}
  front-right: {cylinder: {centre: [0.202, 0.1635, 0.025], diameter: 0.03, length: 0.06}}
  rear-left: {cylinder: {centre: [0.672, -0.1635, 0.025], diameter: 0.03, length: 0.06}}
  rear-right: {cylinder: {centre: [0.672, 0.1635, 0.025], diameter: 0.03, length: 0.06}}
model: {walls: resolved}
start: {flow: wind, noise: 0.01} # or the wake would stay mirror-symmetric
run: {time: 0.5221}
output: {fields: {}}
