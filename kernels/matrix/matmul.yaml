version: 1
kernel: matmul.mlir
reference: matmul
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 45, k: 39, n: 70}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain: {m: [1, 32768], k: [1, 32768], n: [1, 32768]}
inputs:
  - {name: ragged-blocks}
  - {name: part-of-a-tile, params: {m: 3, k: 5, n: 7}}
