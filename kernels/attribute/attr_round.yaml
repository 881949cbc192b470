version: 1
kernel: attr_round.mlir
reference: attr_round
tolerance: exact
pins: [rounding]
params: {blocks: 3}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: y, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 6, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - name: overflowing
    params: {blocks: 1}
    data: {x: {magnitude: [1e-15, 1e38]}, y: {magnitude: [1e-15, 1e38]}}
  - {name: both-signs, data: {x: {magnitude: [0.01, 100]}, y: {magnitude: [0.01, 100]}}}
