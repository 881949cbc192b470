# One step of decoding: a query for each head attends to keys and values cached as i8.
version: 1
reference: int8_cache_attention
tolerance: {rtol: 1e-5, atol: 1e-6, backward: 1e-5}
params: {heads: 5, seq: 70, d: 39, inv_sqrt_d: 1 / sqrt(d)}
args:
  - {name: q, type: f32, shape: [heads, d]}
  - {name: k, type: i8, shape: [heads, seq, d]}
  - {name: v, type: i8, shape: [heads, seq, d]}
  - {name: k_scale, type: f32, shape: [heads, seq]}
  - {name: v_scale, type: f32, shape: [heads, seq]}
  - {name: o, type: f32, shape: [heads, d], role: out}
  - {name: s, type: f32, shape: [heads, seq], role: scratch}
  - {name: p, type: f32, shape: [heads, seq], role: scratch}
launches:
  - kernel: kv_scores.mlir
    args: [q, k, k_scale, s, heads, seq, d, inv_sqrt_d]
    grid: ["cdiv(seq, 32)", heads]
  - {kernel: ../normalisation/row_softmax.mlir, args: [s, p, heads, seq], grid: ["cdiv(heads, 4)"]}
  - {kernel: kv_context.mlir, args: [p, v, v_scale, o, heads, seq, d], grid: ["cdiv(d, 32)", heads]}
domain: {heads: [1, 128], seq: [1, 32768], d: [1, 511], largest: 1e16}
inputs:
  - name: ragged-blocks
    data:
      k: {uniform: [-128, 127]}
      v: {uniform: [-128, 127]}
      k_scale: {uniform: [0.002, 0.01]}
      v_scale: {uniform: [0.002, 0.01]}
  - name: underflowing
    params: {heads: 4, seq: 32, d: 16}
    data:
      q: {uniform: [1, 2], step: 1}
      k: {uniform: [-128, -125]}
      k_scale: {constant: 0.25}
      v_scale: {uniform: [0.002, 0.01]}
  - name: peak-far-above-the-rest
    params: {heads: 13, seq: 150, d: 4}
    data:
      q: {uniform: [-8, 8], step: 1}
      k_scale: {constant: 8}
      v_scale: {uniform: [0.002, 0.01]}
