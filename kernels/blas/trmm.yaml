version: 1
kernel: trmm.mlir
reference: trmm
tolerance: {rtol: 1e-14, atol: 2e-14, backward: 4e-15}
params: {m: 41, n: 45, alpha: 1.25, lower: 1}
args:
  - {name: a, type: f64, shape: [m, m]}
  - {name: b, type: f64, shape: [m, n]}
  - {name: c, type: f64, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f64}
grid: ["cdiv(m, 16)", "cdiv(n, 32)"]
domain: {m: [1, 32768], n: [1, 32768], lower: [1, 1], largest: 1e100}
inputs:
  - {name: ragged-blocks}
  - {name: wide-full-tiles, params: {m: 16, n: 96, alpha: -0.375}}
