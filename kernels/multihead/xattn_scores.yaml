version: 1
kernel: xattn_scores.mlir
reference: xattn_scores
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {heads: 2, m: 37, n: 70, dk: 35, dmodel: heads * dk, scale: 0.25}
args:
  - {name: q, type: f16, shape: [m, dmodel]}
  - {name: k, type: f16, shape: [n, dmodel]}
  - {name: s, type: f32, shape: [heads, m, n], role: out}
  - {name: heads, type: i32}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: dk, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 32)", "cdiv(n, 32)", heads]
domain: {heads: [1, 128], m: [1, 4095], n: [1, 4095], dk: [1, 4095], largest: 1e25}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {heads: 3, m: 32, n: 32, dk: 16, scale: 0.5}}
