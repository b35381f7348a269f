# Half of an untapered wing with 45 degrees of sweep, an aspect ratio of 5 and a 12% RAE 101 section. At 4.2 degrees
# Weber and Brebner (1951) measured CL 0.238. `tests/validation/lofts.py .` writes its mesh.
fluid: {reynolds: 1.63e+6} # a chord of 0.498 m at 49.7 m/s
wind: {speed: 1}
tunnel:
  min: [-5.12, 0, -4.16]
  max: [10.24, 5.12, 4.16]
  faces: {ymin: symmetry}
grid: {cell: 0.02, levels: 5, layers: 8, box_level: 3}
bodies:
  wing: {mesh: swept-wing.obj, rotate: [0, 4.2, 0], pivot: [1.5, 0, 0]}
reference: {length: 1, area: 2.5, centre: [1.5, 0, 0]}
model: {mach: 0.17}
start: {noise: 0}
run: {time: 14, average_from: 12}
output: {fields: {}}
