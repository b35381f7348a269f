# A sphere at Re 100 between slip faces, which reflect sound. Its flow is steady, so any ripple in the drag is
# the tunnel ringing from the start.
fluid: {reynolds: 100}
wind: {speed: 1}
tunnel:
  min: [-3, -2, -2]
  max: [6, 2, 2]
grid: {cell: 0.04}
bodies:
  ball: {sphere: {diameter: 1}}
reference: {length: 1}
start: {noise: 0}
run: {time: 8, average_from: 4}
output: {fields: {}}
