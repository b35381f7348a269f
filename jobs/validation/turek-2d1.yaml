# Schäfer and Turek's benchmark 2D-1: steady flow round a cylinder in a channel at Re 20, on 40 cells a diameter.
# Cd is 5.57954, and the pressure falls by 0.11752 Pa from the cylinder's front to its back (Nabh 1998).
fluid: {density: 1, kinematic_viscosity: 0.001}
wind: {speed: 0.2, profile: parabolic}
tunnel:
  min: [0, 0]
  max: [2.2, 0.41]
  faces: {y: wall}
grid: {cell: 0.0025}
bodies:
  cylinder: {cylinder: {centre: [0.2, 0.2], diameter: 0.1}}
run: {time: 20, average_from: 18}
output:
  probes: {front: [0.15, 0.2], back: [0.25, 0.2]}
