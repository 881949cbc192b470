# Attention with a bias that is linear in the distance from query to key.
version: 1
reference: alibi_attention
tolerance:
  rtol: 1e-5
  atol: 2e-6
  backward: 1e-5
  # A score is rounded along with its bias.
  least-atol: 1e-7 * abs(alpha) * max(m, n) * v
params: {m: 37, n: 70, d: 35, scale: 0.25, alpha: -0.03}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [n, d]}
  - {name: v, type: f32, shape: [n, d]}
  - {name: o, type: f32, shape: [m, d], role: out}
  - {name: s, type: f32, shape: [m, n], role: scratch}
  - {name: p, type: f32, shape: [m, n], role: scratch}
launches:
  - kernel: alibi_scores.mlir
    args: [q, k, s, m, d, n, scale, alpha]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
  - {kernel: ../normalisation/row_softmax.mlir, args: [s, p, m, n], grid: ["cdiv(m, 4)"]}
  - {kernel: attn_context.mlir, args: [p, v, o, m, n, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
domain: {m: [1, 32768], n: [1, 32768], d: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {m: 64, n: 64, d: 32, scale: 0.125, alpha: 0.125}}
  - name: underflowing
    params: {m: 5, n: 9, d: 16, scale: -0.5, alpha: 0.125}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
  - name: peak-far-above-the-rest
    params: {m: 16, n: 150, d: 4, scale: 16, alpha: 0.5}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
