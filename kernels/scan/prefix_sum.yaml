version: 1
kernel: prefix_sum.mlir
reference: prefix_sum
tolerance: {rtol: 3e-6, atol: 3e-6, backward: 2e-6}
params: {n: 150}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000], x: [-1e28, 1e28]}
inputs:
  - {name: ragged-off-centre, data: {x: {uniform: [-1, 3]}}}
  - {name: whole-tiles, params: {n: 192}, data: {x: {uniform: [-1, 0]}}}
