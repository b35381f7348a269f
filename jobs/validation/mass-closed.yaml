# A rotor spins off-centre in a closed box, while its surface travels 100 diameters. Interpolated walls leak, and
# no outlet makes up for it, so this shows whether `mass` in history.csv holds.
fluid: {reynolds: 200}
wind: {speed: 1} # of the rotor's surface
tunnel:
  min: [0, 0]
  max: [2, 2]
  faces: {x: wall, y: wall}
grid: {cell: 0.02}
bodies:
  rotor: {cylinder: {centre: [0.73, 0.91], diameter: 1}, spin: {centre: [0.73, 0.91], radius: 0.5}}
reference: {length: 1}
start: rest
run: {time: 100}
output: {fields: {}}
