version: 1
kernel: kv_scores.mlir
reference: kv_scores
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 2e-6}
params: {heads: 3, seq: 70, d: 39, inv_sqrt_d: 1 / sqrt(d)}
args:
  - {name: q, type: f32, shape: [heads, d]}
  - {name: k, type: i8, shape: [heads, seq, d]}
  - {name: k_scale, type: f32, shape: [heads, seq]}
  - {name: s, type: f32, shape: [heads, seq], role: out}
  - {name: heads, type: i32}
  - {name: seq, type: i32}
  - {name: d, type: i32}
  - {name: inv_sqrt_d, type: f32}
grid: ["cdiv(seq, 32)", heads]
domain: {heads: [1, 128], seq: [1, 32768], d: [1, 511], largest: 1e11}
inputs:
  - {name: ragged-blocks, data: {k: {uniform: [-128, 127]}, k_scale: {uniform: [0.002, 0.01]}}}
  - name: full-tiles
    params: {heads: 4, seq: 32, d: 16}
    data:
      k: {uniform: [-128, 127]}
      k_scale: {uniform: [0.002, 0.01]}
