# Schäfer and Turek's benchmark 2D-2: a cylinder sheds vortices in a channel at Re 100, on 40 cells a diameter.
# Cd peaks at 3.2274 and Cl at 0.9866, and St is 0.30184 (FeatFlow). For 80 cells: --set grid.cell=0.00125
fluid: {density: 1, kinematic_viscosity: 0.001}
wind: {speed: 1, profile: parabolic}
tunnel:
  min: [0, 0]
  max: [2.2, 0.41]
  faces: {y: wall}
grid: {cell: 0.0025}
bodies:
  cylinder: {cylinder: {centre: [0.2, 0.2], diameter: 0.1}}
run: {time: 12, average_from: 9}
