version: 1
kernel: gpt_context.mlir
reference: gpt_context
tolerance: {rtol: 1e-5, atol: 5e-6, backward: 2e-6}
params: {s: 19, heads: 3, hd: 11, d: heads * hd}
args:
  - {name: p, type: f32, shape: [heads, s, s]}
  - {name: qkv, type: f32, shape: [s, 3, d]}
  - {name: o, type: f32, shape: [s, d], role: out}
  - {name: s, type: i32}
  - {name: d, type: i32}
  - {name: hd, type: i32}
grid: ["cdiv(s, 16)", "cdiv(hd, 8)", heads]
domain: {s: [1, 4096], heads: [1, 64], hd: [1, 256], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: long-full-tiles, params: {s: 32, heads: 2, hd: 8}}
