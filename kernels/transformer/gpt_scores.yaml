version: 1
kernel: gpt_scores.mlir
reference: gpt_scores
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 2e-6}
params: {s: 19, heads: 3, hd: 21, scale: 0.22, d: heads * hd}
args:
  - {name: qkv, type: f32, shape: [s, 3, d]}
  - {name: scores, type: f32, shape: [heads, s, s], role: out}
  - {name: s, type: i32}
  - {name: d, type: i32}
  - {name: hd, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(s, 16)", "cdiv(s, 16)", heads]
domain: {s: [1, 4096], heads: [1, 64], hd: [1, 256], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {s: 16, heads: 2, hd: 8, scale: 0.35}}
  - {name: row-narrower-than-a-tile, params: {s: 3, heads: 1, hd: 2}}
