# A first run: a sphere at Re 100 in a small tunnel, on a grid that suits a laptop.
# Unbounded, its Cd is 1.085 (Fornberg 1988); the nearby faces and coarse cells add about a tenth.
fluid: {reynolds: 100}
wind: {speed: 1.5}
tunnel:
  min: [-0.0025, -0.0025, -0.0025]
  max: [0.0055, 0.0025, 0.0025]
grid: {cell: 0.0000625}
bodies:
  ball: {sphere: {centre: [0, 0, 0], diameter: 0.001}}
reference: {length: 0.001}
run: {time: 0.01, average_from: 0.007}
output:
  probes: {wake: [0.001, 0, 0]}
