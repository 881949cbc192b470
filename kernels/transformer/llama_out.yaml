version: 1
kernel: llama_out.mlir
reference: llama_out
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {s: 19, heads: 3, hd: 11, d: heads * hd}
args:
  - {name: a, type: f32, shape: [heads, s, hd]}
  - {name: w, type: f32, shape: [d, d]}
  - {name: out, type: f32, shape: [s, d], role: out}
  - {name: s, type: i32}
  - {name: heads, type: i32}
  - {name: hd, type: i32}
grid: ["cdiv(s, 16)", "cdiv(d, 16)"]
domain: {s: [1, 32768], heads: [1, 128], hd: [1, 256], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {s: 16, heads: 2, hd: 16}}
