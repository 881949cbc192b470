# m queries attend to n keys of another sequence, for each head.
version: 1
reference: cross_attention
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 1e-5}
params: {heads: 2, m: 37, n: 70, dk: 35, dmodel: heads * dk, scale: 0.25}
args:
  - {name: q, type: f16, shape: [m, dmodel]}
  - {name: k, type: f16, shape: [n, dmodel]}
  - {name: v, type: f16, shape: [n, dmodel]}
  - {name: o, type: f32, shape: [m, dmodel], role: out}
  - {name: s, type: f32, shape: [heads, m, n], role: scratch}
  - {name: p, type: f32, shape: [heads, m, n], role: scratch}
launches:
  - kernel: xattn_scores.mlir
    args: [q, k, s, heads, m, n, dk, scale]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)", heads]
  - kernel: ../normalisation/row_softmax.mlir
    args: [s, p, heads * m, n]
    grid: ["cdiv(heads * m, 4)"]
  - kernel: xattn_context.mlir
    args: [p, v, o, heads, m, n, dk]
    grid: ["cdiv(m, 32)", "cdiv(dk, 32)", heads]
domain: {heads: [1, 128], m: [1, 4095], n: [1, 4095], dk: [1, 4095]}
inputs:
  - {name: ragged-blocks}
  - name: underflowing
    params: {heads: 3, m: 32, n: 32, dk: 16, scale: -0.5}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
  - name: peak-far-above-the-rest
    params: {heads: 1, m: 16, n: 150, dk: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
