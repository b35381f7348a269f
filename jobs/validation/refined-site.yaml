# An empty site with 1 m cells on the ground, behind an approach of 4 m. They should not change the wind there.
wind: {speed: 5, profile: {roughness: 0.3, height: 10}}
tunnel: {min: [0, 0, 0], max: [320, 48, 64]}
grid:
  cell: 1
  levels: 3
  refine:
    middle: {min: [120, 0, 0], max: [280, 48, 8], level: 0}
model: {mach: 0.25}
run: {time: 220, average_from: 80}
output:
  fields:
    walk: {above_ground: 1.5, mean: true, min: [120, 0, 0], max: [280, 48, 0], cell: 4}
