# The Taylor-Green vortex at Re 1600 breaks down into turbulence and decays. Compare `kinetic_energy` in
# history.csv with the spectral simulation of van Rees et al. (2011).
fluid: {density: 1, kinematic_viscosity: 0.000625}
wind: {speed: 1} # the vortex's amplitude
tunnel:
  min: [0, 0, 0]
  max: [6.283185307179586, 6.283185307179586, 6.283185307179586]
  faces: {x: periodic, y: periodic, z: periodic}
grid: {cells: [256, 256, 256]}
start: taylor-green
run: {time: 20}
output: {every: 0.1, fields: {}}
