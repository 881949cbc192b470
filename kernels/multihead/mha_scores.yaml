version: 1
kernel: mha_scores.mlir
reference: mha_scores
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {heads: 3, n: 37, dk: 35, dmodel: heads * dk, scale: 0.25}
args:
  - {name: q, type: f32, shape: [n, dmodel]}
  - {name: k, type: f32, shape: [n, dmodel]}
  - {name: s, type: f32, shape: [heads, n, n], role: out}
  - {name: n, type: i32}
  - {name: dmodel, type: i32}
  - {name: dk, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(n, 32)", "cdiv(n, 32)", heads]
domain: {heads: [1, 128], n: [1, 4095], dk: [1, 4095], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {heads: 2, n: 32, dk: 16, scale: 0.5}}
