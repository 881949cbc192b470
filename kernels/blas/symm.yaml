version: 1
kernel: symm.mlir
reference: symm
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
pins: [nan]
params: {m: 41, n: 45, alpha: 1.25, beta: -0.75, lower: 1}
args:
  - {name: a, type: f32, shape: [m, m]}
  - {name: b, type: f32, shape: [m, n]}
  - {name: c, type: f32, shape: [m, n], role: inout}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: beta, type: f32}
grid: ["cdiv(m, 16)", "cdiv(n, 32)"]
domain: {m: [1, 32768], n: [1, 32768], lower: [1, 1], largest: 1e11, require: [alpha != 0]}
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {m: 16, n: 96, alpha: -0.375, beta: 0}
    data: {c: {constant: .nan}}
  - {name: nan-beta, params: {m: 3, n: 5, beta: .nan}}
