# The car of drivaer.yaml, with 4 mm cells at the surface and 8 mm in the near wake, for one large GPU.
# Put the three meshes of OpenFOAM's drivaerFastback tutorial beside this file, under these names.
wind: {speed: 30}
tunnel:
  min: [-11.52, -7.68, 0]
  max: [23.04, 7.68, 7.68]
  faces: {zmin: moving}
grid:
  cell: 0.004
  levels: 7
  layers: 16   # about the boundary layer's thickness at the tail
  box_level: 1
  wake: 1.65   # 2.1 m, a little over the car's width
bodies:
  body: {mesh: drivaer_body.obj.gz}
  front-wheels:
    mesh: drivaer_frontWheels.obj.gz
    spin: {centre: [0, 0, 0.318], axis: [0, -1, 0], radius: 0.318}
  rear-wheels:
    mesh: drivaer_rearWheels.obj.gz
    spin: {centre: [2.786, 0, 0.318], axis: [0, -1, 0], radius: 0.318}
model: {mach: 0.15}
run: {time: 1}
