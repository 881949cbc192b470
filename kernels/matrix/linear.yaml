version: 1
kernel: linear.mlir
reference: matmul_bt
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {m: 19, k: 39, n: 21, scale: 1}
args:
  - {name: x, type: f32, shape: [m, k]}
  - {name: w, type: f32, shape: [n, k]}
  - {name: out, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
domain: {m: [1, 32768], k: [1, 32768], n: [1, 32768], scale: [1, 1], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: wide-full-tiles, params: {m: 32, k: 16, n: 48}}
