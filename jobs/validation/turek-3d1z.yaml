# Schäfer and Turek's benchmark 3D-1Z: steady flow round a cylinder across a square duct at Re 20, on 30 cells
# a diameter. Cd is 6.18533 (Braack and Richter 2006).
fluid: {density: 1, kinematic_viscosity: 0.001}
wind: {speed: 0.2, profile: parabolic}
tunnel:
  min: [0, 0, 0]
  max: [2.5, 0.41, 0.41]
  faces: {y: wall, z: wall}
grid: {cells: [750, 123, 123]}
bodies:
  cylinder: {cylinder: {centre: [0.5, 0.2, 0], axis: [0, 0, 1], diameter: 0.1}}
reference: {length: 0.1, area: 0.041, lift: [0, 1, 0]}
run: {time: 10, average_from: 9}
output: {fields: {}}
