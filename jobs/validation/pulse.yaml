# The inlet starts the still air in an empty tunnel with a pulse of pressure, which must then leave. Between a
# rigid inlet and the outlet it would echo for ever, as in an organ pipe.
wind: {speed: 10}
tunnel:
  min: [0, 0, 0]
  max: [4, 1, 1]
grid: {cell: 0.015625}
start: rest
run: {time: 0.8} # at the default Mach number, sound crosses the tunnel in 0.04 s
output: {every: 0.002, fields: {}}
