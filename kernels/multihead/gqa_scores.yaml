version: 1
kernel: gqa_scores.mlir
reference: gqa_scores
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {hkv: 2, group: 2, hq: hkv * group, s: 37, d: 35, scale: 0.25}
args:
  - {name: q, type: f32, shape: [hq, s, d]}
  - {name: k, type: f32, shape: [hkv, s, d]}
  - {name: scores, type: f32, shape: [hq, s, s], role: out}
  - {name: hkv, type: i32}
  - {name: group, type: i32}
  - {name: s, type: i32}
  - {name: d, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(s, 32)", "cdiv(s, 32)", hq]
domain:
  hkv: [1, 128]
  group: [1, 128]
  s: [1, 4095]
  d: [1, 4095]
  largest: 1e11
  require: ["hq <= 128"]
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles-groups-of-three, params: {hkv: 3, group: 3, s: 32, d: 16, scale: 0.5}}
  - {name: one-key-head, params: {hkv: 1, group: 4, s: 5, d: 3}}
