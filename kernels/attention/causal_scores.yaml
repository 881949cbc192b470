version: 1
kernel: causal_scores.mlir
reference: causal_scores
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {m: 45, k: 39, n: 70, scale: 0.25}
args:
  - {name: q, type: f32, shape: [m, k]}
  - {name: keys, type: f32, shape: [n, k]}
  - {name: s, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain: {m: [1, 32768], k: [1, 32768], n: [1, 32768], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {m: 64, k: 16, n: 32, scale: 0.5}}
  - {name: more-queries-than-keys, params: {m: 70, k: 5, n: 37}}
