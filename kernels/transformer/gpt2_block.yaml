# A GPT-2 layer with no mask: attention from one packed projection, then a feed-forward layer, each
# after a layer norm and beside a residual.
version: 1
reference: gpt2_block
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-5}
params:
  s: 5
  heads: 3
  hd: 7
  f: 19
  scale: 0.3
  eps: 1e-5
  c: 0.7978845608
  kk: 0.044715
  d: heads * hd
args:
  - {name: x, type: f32, shape: [s, d]}
  - {name: gamma1, type: f32, shape: [d]}
  - {name: beta1, type: f32, shape: [d]}
  - {name: w_qkv, type: f32, shape: [d, 3 * d]}
  - {name: b_qkv, type: f32, shape: [3 * d]}
  - {name: w_attn, type: f32, shape: [d, d]}
  - {name: b_attn, type: f32, shape: [d]}
  - {name: gamma2, type: f32, shape: [d]}
  - {name: beta2, type: f32, shape: [d]}
  - {name: w_fc, type: f32, shape: [d, f]}
  - {name: b_fc, type: f32, shape: [f]}
  - {name: w_proj, type: f32, shape: [f, d]}
  - {name: b_proj, type: f32, shape: [d]}
  - {name: out, type: f32, shape: [s, d], role: out}
  - {name: t, type: f32, shape: [s, d], role: scratch}
  - {name: qkv, type: f32, shape: [s, 3, d], role: scratch}
  - {name: scores, type: f32, shape: [heads, s, s], role: scratch}
  - {name: p, type: f32, shape: [heads, s, s], role: scratch}
  - {name: mixed, type: f32, shape: [s, d], role: scratch}
  - {name: attended, type: f32, shape: [s, d], role: scratch}
  - {name: y, type: f32, shape: [s, d], role: scratch}
  - {name: u, type: f32, shape: [s, d], role: scratch}
  - {name: fc, type: f32, shape: [s, f], role: scratch}
  - {name: hidden, type: f32, shape: [s, f], role: scratch}
  - {name: proj, type: f32, shape: [s, d], role: scratch}
launches:
  - {kernel: &norm ../normalisation/layer_norm.mlir, args: [x, gamma1, beta1, t, d, eps], grid: [s]}
  - kernel: &linear ../matrix/linear_bias.mlir
    args: [t, w_qkv, b_qkv, qkv, s, d, 3 * d]
    grid: ["cdiv(s, 16)", "cdiv(3 * d, 16)"]
  - kernel: gpt_scores.mlir
    args: [qkv, scores, s, d, hd, scale]
    grid: ["cdiv(s, 16)", "cdiv(s, 16)", heads]
  - kernel: ../normalisation/row_softmax.mlir
    args: [scores, p, heads * s, s]
    grid: ["cdiv(heads * s, 4)"]
  - kernel: gpt_context.mlir
    args: [p, qkv, mixed, s, d, hd]
    grid: ["cdiv(s, 16)", "cdiv(hd, 8)", heads]
  - kernel: *linear
    args: [mixed, w_attn, b_attn, attended, s, d, d]
    grid: &narrow ["cdiv(s, 16)", "cdiv(d, 16)"]
  - kernel: &add ../elementwise/masked_vadd.mlir
    args: [x, attended, y, s * d]
    grid: ["cdiv(s * d, 128)"]

  - {kernel: *norm, args: [y, gamma2, beta2, u, d, eps], grid: [s]}
  - {kernel: *linear, args: [u, w_fc, b_fc, fc, s, d, f], grid: ["cdiv(s, 16)", "cdiv(f, 16)"]}
  - kernel: ../elementwise/gelu_tanh.mlir
    args: [fc, hidden, s * f, c, kk]
    grid: ["cdiv(s * f, 128)"]
  - {kernel: *linear, args: [hidden, w_proj, b_proj, proj, s, f, d], grid: *narrow}
  - {kernel: *add, args: [y, proj, out, s * d], grid: ["cdiv(s * d, 128)"]}
domain:
  s: [1, 4096]
  heads: [1, 64]
  hd: [1, 64]
  f: [1, 32768]
  eps: [1e-12, 1]
  # What all keys share cancels in the softmax, but its rounding does not.
  beta1: [-100, 100]
  w_qkv: [-100, 100]
  b_qkv: [-100, 100]
  largest: 1e4
  require: ["d <= 64"]
inputs:
  - name: short
    data: &weights
      w_qkv: &small {uniform: [-0.4, 0.4]}
      b_qkv: &unit {uniform: [-1, 1]}
      beta1: *unit
      w_attn: *small
      w_proj: *small
  - name: wide-heads
    params: {s: 3, heads: 2, hd: 19, f: 7, scale: 0.2, eps: 0.01, c: 0.7, kk: 0.1}
    data: *weights
  - name: long-and-narrow
    params: {s: 67, heads: 1, hd: 2, f: 5, scale: 1, eps: 0.1}
    data: &plain {beta1: *unit, w_qkv: *unit, b_qkv: *unit}
  - {name: one-key-takes-all, params: {s: 100, heads: 2, hd: 3, f: 3, scale: 1e6}, data: *plain}
  - name: close-pairs-summed
    params: {s: 6, heads: 1, hd: 2, f: 2, eps: 1e-12}
    data:
      x: {uniform: [1, 1.00002]}
      gamma1: &ones {constant: 1}
      w_qkv: *ones
      b_qkv: *unit
      beta1: *unit
