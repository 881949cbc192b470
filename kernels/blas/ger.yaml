version: 1
kernel: ger.mlir
reference: ger
tolerance: {rtol: 1e-6, atol: 2e-6, backward: 2e-6}
params: {m: 21, n: 45, alpha: 1.25}
args:
  - {name: x, type: f32, shape: [m]}
  - {name: y, type: f32, shape: [n]}
  - {name: a, type: f32, shape: [m, n], role: inout}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
grid: ["cdiv(m, 16)", "cdiv(n, 32)"]
domain: {m: [1, 16384], n: [1, 16384], largest: 1e12}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {m: 48, n: 32, alpha: -0.375}}
