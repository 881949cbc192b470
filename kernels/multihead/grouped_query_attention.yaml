# Self-attention in which each key and value head serves a group of query heads.
version: 1
reference: grouped_query_attention
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 1e-5}
params: {hkv: 2, group: 2, hq: hkv * group, s: 37, d: 35, scale: 0.25}
args:
  - {name: q, type: f32, shape: [hq, s, d]}
  - {name: k, type: f32, shape: [hkv, s, d]}
  - {name: v, type: f32, shape: [hkv, s, d]}
  - {name: o, type: f32, shape: [hq, s, d], role: out}
  - {name: scores, type: f32, shape: [hq, s, s], role: scratch}
  - {name: p, type: f32, shape: [hq, s, s], role: scratch}
launches:
  - kernel: gqa_scores.mlir
    args: [q, k, scores, hkv, group, s, d, scale]
    grid: ["cdiv(s, 32)", "cdiv(s, 32)", hq]
  - kernel: ../normalisation/row_softmax.mlir
    args: [scores, p, hq * s, s]
    grid: ["cdiv(hq * s, 4)"]
  - kernel: gqa_context.mlir
    args: [p, v, o, hkv, group, s, d]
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
  - name: groups-of-three-underflowing
    params: {hkv: 3, group: 3, s: 7, d: 16, scale: -0.5}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
  - name: peak-far-above-the-rest
    params: {hkv: 1, group: 1, s: 100, d: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
  - {name: one-key-head-two-tiles-a-row, params: {hkv: 1, group: 2, s: 70, d: 4, scale: 1}}
