# A tilted block and a spinning ball over a floor, with no symmetry of their own. Mirrored in y = 0, the case
# must give mirrored forces and moments.
fluid: {reynolds: 100}
wind: {speed: 1}
tunnel:
  min: [-2, -1.5, 0]
  max: [4, 1.5, 2]
  faces: {zmin: wall}
grid: {cell: 0.025}
bodies:
  block:
    box: {min: [-0.5, -0.3, -0.2], max: [0.5, 0.3, 0.2]}
    rotate: [20, 10, 30]
    translate: [0, 0.23, 0.71]
  ball:
    sphere: {diameter: 0.6}
    spin: {centre: [0, 0, 0], axis: [1, 2, 3], radius: 0.3}
    translate: [1.31, -0.42, 0.93]
reference: {length: 1, area: 0.5}
start: {noise: 0} # or it would not be mirrored
run: {time: 10}
output: {fields: {}}
