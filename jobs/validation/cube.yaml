# A cube at Re 10 million, on 24 cells an edge and default settings, for 100 lengths of travel.
# Handbooks give a Cd of about 1.05.
fluid: {reynolds: 1.0e+7}
wind: {speed: 50}
tunnel:
  min: [-12, -9, -9]
  max: [24, 9, 9]
grid: {cell: 0.125}
bodies:
  cube: {box: {min: [-1.5, -1.5, -1.5], max: [1.5, 1.5, 1.5]}, translate: [0.025, 0.025, 0.025]}
reference: {length: 3}
run: {time: 6}
output: {fields: {}}
