# format-1-defaults.nc is this case's checkpoint, from a release that moved the floor, had no noise, filled the tube,
# took the walls from reference.length and measured before `rotate`. Every later release must resume it, so no file
# of the three may change.
wind: {speed: 1}
fluid: {reynolds: 1e6}
tunnel: {min: [0, 0], max: [12, 6.3]}
grid: {cell: 0.25, levels: 2}
bodies:
  block: {box: {min: [0, -5], max: [2, -4]}, rotate: [0, 0, 90]}
  tube: {mesh: format-1-tube.obj, translate: [3, 4]}
reference: {length: 100}
run: {steps: 12}
