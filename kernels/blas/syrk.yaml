version: 1
kernel: syrk.mlir
reference: syrk
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
pins: [nan]
params: {n: 37, k: 21, alpha: 1.25, beta: -0.75, lower: 1}
args:
  - {name: a, type: f32, shape: [n, k]}
  - {name: c, type: f32, shape: [n, n], role: inout}
  - {name: n, type: i32}
  - {name: k, type: i32}
  - {name: alpha, type: f32}
  - {name: beta, type: f32}
grid: ["cdiv(n, 16)", "cdiv(n, 16)"]
domain:
  n: [1, 16384]
  k: [1, 16384]
  lower: [1, 1]
  largest: 1e11
  require: [alpha != 0]
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {n: 16, k: 48, alpha: -0.375, beta: 0}
    data: {c: {constant: .nan}}
  - {name: nan-beta, params: {n: 3, k: 5, beta: .nan}}
