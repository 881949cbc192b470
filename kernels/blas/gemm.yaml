version: 1
kernel: gemm.mlir
reference: gemm
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
pins: [nan]
params: {m: 45, k: 39, n: 70, alpha: 1.25, beta: -0.75}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], role: inout}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
  - {name: beta, type: f32}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain: {m: [1, 32768], k: [1, 32768], n: [1, 32768], largest: 1e19}
inputs:
  - {name: ragged-blocks}
  - name: beta-zero-ignores-nan
    params: {m: 64, k: 16, n: 32, beta: 0}
    data: {c: {constant: .nan}}
  - {name: nan-beta, params: {m: 3, k: 5, n: 7, beta: .nan}}
  - name: alpha-zero-ignores-nan
    params: {m: 3, k: 5, n: 7, alpha: 0}
    data: {a: {constant: .nan}}
  - {name: nan-alpha, params: {m: 3, k: 5, n: 7, alpha: .nan}}
