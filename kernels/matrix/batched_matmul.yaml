version: 1
kernel: batched_matmul.mlir
reference: batched_matmul
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {batch: 3, m: 19, k: 35, n: 37}
args:
  - {name: a, type: bf16, shape: [batch, m, k]}
  - {name: b, type: bf16, shape: [batch, k, n]}
  - {name: c, type: f32, shape: [batch, m, n], role: out}
  - {name: batch, type: i32}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(m, 16)", "cdiv(n, 32)", batch]
domain: {batch: [1, 65535], m: [1, 32768], k: [1, 32768], n: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: more-items-of-one-tile, params: {batch: 4, m: 16, k: 16, n: 32}}
