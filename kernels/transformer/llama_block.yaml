# A Llama decoder layer: causal grouped-query attention with rotary positions, then a gated
# feed-forward layer, each after an RMS norm and beside a residual.
version: 1
reference: llama_block
tolerance: {rtol: 1e-5, atol: 1.5e-5, backward: 2e-5}
params:
  s: 5
  hkv: 3
  group: 2
  half: 2
  f: 13
  scale: 0.4
  eps: 1e-5
  hq: hkv * group
  hd: 2 * half
  d: hq * hd
args:
  - {name: x, type: f32, shape: [s, d]}
  - {name: norm1, type: f32, shape: [d]}
  - {name: wq, type: f32, shape: [d, d]}
  - {name: wk, type: f32, shape: [hkv * hd, d]}
  - {name: wv, type: f32, shape: [hkv * hd, d]}
  - {name: wo, type: f32, shape: [d, d]}
  - {name: norm2, type: f32, shape: [d]}
  - {name: w_gate, type: f32, shape: [f, d]}
  - {name: w_up, type: f32, shape: [f, d]}
  - {name: w_down, type: f32, shape: [d, f]}
  - {name: cos, type: f32, shape: [s, half]}
  - {name: sin, type: f32, shape: [s, half]}
  - {name: out, type: f32, shape: [s, d], role: out}
  - {name: t, type: f32, shape: [s, d], role: scratch}
  - {name: q, type: f32, shape: [hq, s, hd], role: scratch}
  - {name: k, type: f32, shape: [hkv, s, hd], role: scratch}
  - {name: v, type: f32, shape: [hkv, s, hd], role: scratch}
  - {name: q_turned, type: f32, shape: [hq, s, hd], role: scratch}
  - {name: k_turned, type: f32, shape: [hkv, s, hd], role: scratch}
  - {name: scores, type: f32, shape: [hq, s, s], role: scratch}
  - {name: p, type: f32, shape: [hq, s, s], role: scratch}
  - {name: mixed, type: f32, shape: [hq, s, hd], role: scratch}
  - {name: attended, type: f32, shape: [s, d], role: scratch}
  - {name: y, type: f32, shape: [s, d], role: scratch}
  - {name: u, type: f32, shape: [s, d], role: scratch}
  - {name: gate, type: f32, shape: [s, f], role: scratch}
  - {name: up, type: f32, shape: [s, f], role: scratch}
  - {name: hidden, type: f32, shape: [s, f], role: scratch}
  - {name: down, type: f32, shape: [s, d], role: scratch}
launches:
  - kernel: &norm ../normalisation/llama_rms.mlir
    args: [x, norm1, t, s, d, eps]
    grid: ["cdiv(s, 4)"]
  - kernel: head_major_bt.mlir
    args: [t, wq, q, s, d, hd]
    grid: ["cdiv(s, 16)", "cdiv(hd, 8)", hq]
  - kernel: head_major_bt.mlir
    args: [t, wk, k, s, d, hd]
    grid: ["cdiv(s, 16)", "cdiv(hd, 8)", hkv]
  - kernel: head_major_bt.mlir
    args: [t, wv, v, s, d, hd]
    grid: ["cdiv(s, 16)", "cdiv(hd, 8)", hkv]
  - {kernel: rope.mlir, args: [q, cos, sin, q_turned, s, half], grid: ["cdiv(s, 8)", hq]}
  - {kernel: rope.mlir, args: [k, cos, sin, k_turned, s, half], grid: ["cdiv(s, 8)", hkv]}
  - kernel: ../multihead/gqa_causal_scores.mlir
    args: [q_turned, k_turned, scores, hkv, group, s, hd, scale]
    grid: ["cdiv(s, 32)", "cdiv(s, 32)", hq]
  - kernel: ../normalisation/row_softmax.mlir
    args: [scores, p, hq * s, s]
    grid: ["cdiv(hq * s, 4)"]
  - kernel: ../multihead/gqa_context.mlir
    args: [p, v, mixed, hkv, group, s, hd]
    grid: ["cdiv(s, 32)", "cdiv(hd, 32)", hq]
  - kernel: llama_out.mlir
    args: [mixed, wo, attended, s, hq, hd]
    grid: &narrow ["cdiv(s, 16)", "cdiv(d, 16)"]
  - kernel: &add ../elementwise/masked_vadd.mlir
    args: [x, attended, y, s * d]
    grid: ["cdiv(s * d, 128)"]

  - {kernel: *norm, args: [y, norm2, u, s, d, eps], grid: ["cdiv(s, 4)"]}
  - kernel: &linear ../matrix/linear.mlir
    args: [u, w_gate, gate, s, d, f]
    grid: &wide ["cdiv(s, 16)", "cdiv(f, 16)"]
  - {kernel: *linear, args: [u, w_up, up, s, d, f], grid: *wide}
  - {kernel: swiglu_act.mlir, args: [gate, up, hidden, s * f], grid: ["cdiv(s * f, 128)"]}
  - {kernel: *linear, args: [hidden, w_down, down, s, f, d], grid: *narrow}
  - {kernel: *add, args: [y, down, out, s * d], grid: ["cdiv(s * d, 128)"]}
domain:
  s: [1, 4095]
  hkv: [1, 32]
  group: [1, 32]
  half: [1, 32]
  f: [1, 32768]
  eps: [1e-12, 1]
  cos: [-1, 1]
  sin: [-1, 1]
  largest: 1e4
  require: ["d <= 64"]
inputs:
  - name: one-wide-head
    params: {s: 3, hkv: 1, group: 1, half: 19, f: 19, scale: 0.15, eps: 0.01}
    data: &weights
      wo: &small {uniform: [-0.3, 0.3]}
      w_gate: *small
      w_down: *small
  - {name: shared-heads, data: *weights}
  - name: long
    params: {s: 67, hkv: 1, group: 3, half: 1, f: 5, scale: 2}
    data: *weights
  - name: one-key-takes-all
    params: {s: 100, hkv: 1, group: 1, half: 2, f: 3, scale: 1e6}
waivers:
  - mutant: llama_block/operands-swapped/c9d297
    reason: >-
      It negates the first half of every rotated query and key alike, and they are only ever
      multiplied together. The case rope kills it.
