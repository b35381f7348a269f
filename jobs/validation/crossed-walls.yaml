# Two interfaces cross a floor, a disc and a thin sheet at Re 1 million, for 100 diameters of flow.
fluid: {reynolds: 1.0e+6}
wind: {speed: 1}
tunnel: {min: [0, 0], max: [16, 12], faces: {ymin: wall}}
grid:
  cell: 0.025
  levels: 3
  refine:
    front: {min: [3, 0], max: [4.1, 4]}
bodies:
  disc: {cylinder: {centre: [4.03, 1.52], diameter: 1}, level: 2}
  sheet: {box: {min: [-1.2, 0], max: [1.2, 0]}, rotate: [0, 0, -6], translate: [4.5, 3.3, 0], level: 2}
reference: {length: 1}
run: {time: 100}
output: {fields: {}}
