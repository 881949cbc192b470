version: 1
kernel: gqa_context.mlir
reference: gqa_context
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {hkv: 2, group: 2, hq: hkv * group, s: 37, d: 35}
args:
  - {name: p, type: f32, shape: [hq, s, s]}
  - {name: v, type: f32, shape: [hkv, s, d]}
  - {name: o, type: f32, shape: [hq, s, d], role: out}
  - {name: hkv, type: i32}
  - {name: group, type: i32}
  - {name: s, type: i32}
  - {name: d, type: i32}
grid: ["cdiv(s, 32)", "cdiv(d, 32)", hq]
domain:
  hkv: [1, 128]
  group: [1, 128]
  s: [1, 4095]
  d: [1, 4095]
  largest: 1e16
  require: ["hq <= 128"]
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles-groups-of-three, params: {hkv: 3, group: 3, s: 16, d: 32}}
  - {name: one-value-head, params: {hkv: 1, group: 4, s: 5, d: 3}}
