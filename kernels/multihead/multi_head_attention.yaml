# Self-attention for each head, where a head owns dk columns of each row.
version: 1
reference: multi_head_attention
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 2e-5}
params: {heads: 2, n: 37, dk: 35, dmodel: heads * dk, scale: 0.25}
args:
  - {name: q, type: f32, shape: [n, dmodel]}
  - {name: k, type: f32, shape: [n, dmodel]}
  - {name: v, type: f32, shape: [n, dmodel]}
  - {name: o, type: f32, shape: [n, dmodel], role: out}
  - {name: s, type: f32, shape: [heads, n, n], role: scratch}
  - {name: p, type: f32, shape: [heads, n, n], role: scratch}
launches:
  - kernel: mha_scores.mlir
    args: [q, k, s, n, dmodel, dk, scale]
    grid: ["cdiv(n, 32)", "cdiv(n, 32)", heads]
  - kernel: ../normalisation/row_softmax.mlir
    args: [s, p, heads * n, n]
    grid: ["cdiv(heads * n, 4)"]
  - kernel: mha_context.mlir
    args: [p, v, o, n, dmodel, dk]
    grid: ["cdiv(n, 32)", "cdiv(dk, 32)", heads]
domain: {heads: [1, 128], n: [1, 4095], dk: [1, 4095], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - name: underflowing
    params: {heads: 3, n: 32, dk: 16, scale: -0.5}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
  - name: peak-far-above-the-rest
    params: {heads: 1, n: 80, dk: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
  - {name: two-tiles-a-row, params: {heads: 1, n: 70, dk: 4, scale: 1}}
