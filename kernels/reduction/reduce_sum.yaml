version: 1
kernel: reduce_sum.mlir
reference: reduce_sum
tolerance: {rtol: 1e-13, atol: 1e-12, backward: 4e-15}
params: {n: 300}
args:
  - {name: x, type: f64, shape: [n]}
  - {name: out, type: f64, shape: [1], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000], largest: 1e298}
inputs:
  - {name: ragged-tiles, data: {x: {uniform: [-4, 4]}}}
  - {name: one-full-tile, params: {n: 128}}
