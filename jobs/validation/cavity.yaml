# The lid-driven cavity at Re 1000. Botella and Peyret (1998) give the velocity on both centrelines.
fluid: {density: 1, kinematic_viscosity: 0.001}
wind: {speed: 1} # of the lid
tunnel:
  min: [0, 0]
  max: [1, 1]
  faces: {x: wall, ymin: wall, ymax: moving}
grid: {cells: [256, 256]}
start: rest
run: {time: 80} # the core vortex takes about 50 s to spin up
output: {every: 1}
