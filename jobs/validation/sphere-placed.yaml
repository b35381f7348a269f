# A sphere of 20 cells at Re 100, to be moved about in the grid: --set bodies.ball.translate=[0.0125,0,0]
# The sides are periodic, so a move across the wind changes nothing but the cells that the surface cuts.
fluid: {reynolds: 100}
wind: {speed: 1}
tunnel:
  min: [-4, -3, -3]
  max: [8, 3, 3]
  faces: {y: periodic, z: periodic}
grid: {cell: 0.05}
bodies:
  ball: {sphere: {diameter: 1}}
reference: {length: 1, area: 0.7853981633974483}
run: {time: 20, average_from: 15}
output: {fields: {}}
