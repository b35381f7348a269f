# A car's wheel rolling on a moving belt at 30 m/s, on 64 cells a diameter. It is sunk 10 mm into the belt, which
# gives it a contact patch as a loaded tyre has.
wind: {speed: 30}
tunnel:
  min: [-1.28, -0.8, 0]
  max: [2.56, 0.8, 1.44]
  faces: {zmin: moving}
grid: {cell: 0.01}
bodies:
  wheel:
    cylinder: {axis: [0, 1, 0], diameter: 0.64, length: 0.24}
    spin: {centre: [0, 0, 0], axis: [0, -1, 0], radius: 0.32}
    translate: [0, 0, 0.31]
run: {time: 0.43} # 20 diameters
