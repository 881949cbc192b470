version: 1
kernel: symv.mlir
reference: symv
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
pins: [nan]
params: {n: 41, alpha: 1.25, beta: -0.75, lower: 1}
args:
  - {name: a, type: f32, shape: [n, n]}
  - {name: x, type: f32, shape: [n]}
  - {name: y, type: f32, shape: [n], role: inout}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: beta, type: f32}
grid: ["cdiv(n, 16)"]
domain: {n: [1, 32768], lower: [1, 1], largest: 1e11, require: [alpha != 0]}
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {n: 64, alpha: -0.375, beta: 0}
    data: {y: {constant: .nan}}
  - {name: nan-beta, params: {n: 3, beta: .nan}}
