version: 1
kernel: attn_bwd_mmt.mlir
reference: attn_bwd_mmt
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {m: 39, n: 45, d: 70}
args:
  - {name: a, type: f32, shape: [m, n]}
  - {name: b, type: f32, shape: [m, d]}
  - {name: c, type: f32, shape: [n, d], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: d, type: i32}
grid: ["cdiv(n, 32)", "cdiv(d, 32)"]
domain: {m: [1, 32768], n: [1, 32768], d: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {m: 16, n: 32, d: 32}}
