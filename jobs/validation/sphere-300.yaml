# A sphere at Re 300, on 40 cells a diameter. Unbounded, Cd is 0.656 and St is 0.137 (Johnson and Patel 1999).
# It sheds hairpin vortices that keep one plane of symmetry, so half of the tunnel is enough.
fluid: {reynolds: 300}
wind: {speed: 1}
tunnel:
  min: [-4, 0, -4]
  max: [9, 4, 4]
  faces: {ymin: symmetry}
grid: {cells: [520, 160, 320]}
bodies:
  # Off the grid's own plane of symmetry, or the wake would wait for rounding errors to pick its side.
  ball: {sphere: {centre: [0, 0, 0.26], diameter: 1}}
reference: {length: 1}
start: {noise: 0}
run: {time: 140, average_from: 100}
output: {fields: {}}
