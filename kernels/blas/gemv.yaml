version: 1
kernel: gemv.mlir
reference: gemv
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
pins: [nan]
params: {m: 19, n: 75, alpha: 1.25, beta: -0.75}
args:
  - {name: a, type: f32, shape: [m, n]}
  - {name: x, type: f32, shape: [n]}
  - {name: y, type: f32, shape: [m], role: inout}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: beta, type: f32}
grid: ["cdiv(m, 8)"]
domain: {m: [1, 32768], n: [1, 32768], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {m: 40, n: 32, beta: 0}
    data: {y: {constant: .nan}}
  - {name: nan-beta, params: {m: 3, n: 5, beta: .nan}}
  - name: alpha-zero-ignores-nan
    params: {m: 3, n: 5, alpha: 0}
    data: {a: {constant: .nan}}
  - {name: nan-alpha, params: {m: 3, n: 5, alpha: .nan}}
