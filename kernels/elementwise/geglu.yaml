# The error of erfc is absolute, and both halves of x scale it.
version: 1
kernel: geglu.mlir
reference: geglu
tolerance: {rtol: 2e-6, atol: 1e-5}
params: {n: 300}
args:
  - {name: x, type: f32, shape: [2, n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000], x: [-16, 16]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-4, 4]}}}
  - {name: one-full-tile, params: {n: 128}}
