version: 1
kernel: trmv.mlir
reference: trmv
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {n: 41, alpha: 1.25, unit: 1}
args:
  - {name: a, type: f32, shape: [n, n]}
  - {name: x, type: f32, shape: [n]}
  - {name: y, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
grid: ["cdiv(n, 16)"]
domain: {n: [1, 32768], unit: [1, 1], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - {name: larger-full-tiles, params: {n: 64, alpha: -0.375}}
  - {name: one-row-over, params: {n: 17}}
