# The wall-mounted hump of Greenblatt et al. (2006), whose flow separates at 0.665 and reattaches at 1.10. The floor is
# long enough to grow their oncoming layer. The roof is flat, so their end plates' blockage is left out.
# `tests/validation/lofts.py .` writes its mesh.
fluid: {reynolds: 936000}
wind: {speed: 1}
tunnel:
  min: [-6.4, 0]
  max: [3.2, 0.92]
  faces: {ymin: wall}
grid:
  cell: 0.01
  levels: 3
  margin: 0
  wake: 0
  refine:
    floor: {min: [-6.4, 0], max: [3.2, 0.12], level: 0}
    bubble: {min: [-0.4, 0], max: [1.8, 0.22], level: 0}
bodies:
  hump: {mesh: hump.obj}
reference: {length: 1, area: 1}
model: {mach: 0.17, transition: 0}
start: {noise: 0}
run: {time: 22, average_from: 16}
output: {fields: {}}
