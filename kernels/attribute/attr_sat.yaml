version: 1
kernel: attr_sat.mlir
reference: attr_sat
tolerance: exact
pins: [nan]
params: {blocks: 3}
args:
  - {name: x, type: f64, shape: [blocks, 128]}
  - {name: out, type: i32, shape: [blocks, 2, 128], role: inout}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - name: at-the-ends
    params: {blocks: 1}
    data: {x: {choice: [-2147483649, -2147483648.5, 2147483647.5, 2147483648, .inf, -.inf, .nan]}}
  - {name: in-and-out-of-range, data: {x: {magnitude: [0.1, 1e12]}}}
