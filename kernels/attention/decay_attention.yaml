# Causal attention whose weights are the decayed scores themselves, with no softmax.
version: 1
reference: decay_attention
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {m: 75, n: 70, d: 35, scale: 0.25, ln_gamma: -0.05}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [n, d]}
  - {name: v, type: f32, shape: [n, d]}
  - {name: o, type: f32, shape: [m, d], role: out}
  - {name: s, type: f32, shape: [m, n], role: scratch}
launches:
  - kernel: decay_scores.mlir
    args: [q, k, s, m, d, n, scale, ln_gamma]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
  - {kernel: attn_context.mlir, args: [s, v, o, m, n, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
domain: {m: [1, 32768], n: [1, 32768], d: [1, 32768], ln_gamma: [-100, 0], largest: 1e9}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles-future-overflows, params: {m: 96, n: 64, d: 32, scale: 0.5, ln_gamma: -4}}
