version: 1
kernel: mean.mlir
reference: mean
tolerance: {rtol: 2e-6, atol: 1e-7, backward: 2e-6}
params: {n: 150}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 0x1000000], largest: 1e31}
inputs:
  - {name: ragged-off-centre, data: {x: {uniform: [-1, 3]}}}
  - {name: one-full-tile, params: {n: 64}}
