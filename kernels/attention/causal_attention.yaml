# Attention in which no query sees a later key.
version: 1
reference: causal_attention
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 1e-5}
params: {m: 75, n: 70, d: 35, scale: 0.25}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [n, d]}
  - {name: v, type: f32, shape: [n, d]}
  - {name: o, type: f32, shape: [m, d], role: out}
  - {name: s, type: f32, shape: [m, n], role: scratch}
  - {name: p, type: f32, shape: [m, n], role: scratch}
launches:
  - kernel: causal_scores.mlir
    args: [q, k, s, m, d, n, scale]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
  - {kernel: ../normalisation/row_softmax.mlir, args: [s, p, m, n], grid: ["cdiv(m, 4)"]}
  - {kernel: attn_context.mlir, args: [p, v, o, m, n, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
domain: {m: [1, 32768], n: [1, 32768], d: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {m: 64, n: 64, d: 32, scale: 0.125}}
  - name: underflowing
    params: {m: 5, n: 9, d: 16, scale: -0.5}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
  - name: peak-far-above-the-rest
    params: {m: 90, n: 80, d: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
