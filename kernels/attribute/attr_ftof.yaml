version: 1
kernel: attr_ftof.mlir
reference: attr_ftof
tolerance: exact
pins: [rounding]
params: {blocks: 2}
args:
  - {name: x, type: f64, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 11, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - name: ties
    params: {blocks: 1}
    data: {x: {formula: "(1 + index / 2048.0) * (1 - index % 3 % 2 * 2)"}}
  - {name: past-f16, params: {blocks: 1}, data: {x: {magnitude: [1e-9, 1e9]}}}
  - {name: both-signs, data: {x: {magnitude: [0.001, 60000]}}}
