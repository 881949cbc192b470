version: 1
kernel: lin_attn_s.mlir
reference: lin_attn_s
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 39, d: 45}
args:
  - {name: k, type: f32, shape: [m, d]}
  - {name: v, type: f32, shape: [m, d]}
  - {name: s, type: f32, shape: [d, d], role: out}
  - {name: m, type: i32}
  - {name: d, type: i32}
grid: ["cdiv(d, 32)", "cdiv(d, 32)"]
domain: {m: [1, 32768], d: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {m: 16, d: 32}}
