version: 1
kernel: relu.mlir
reference: relu
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: f16, shape: [n]}
  - {name: out, type: f16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-4, 4]}}}
  - {name: positive-to-the-end, params: {n: 5}, data: {x: {uniform: [1, 2]}}}
