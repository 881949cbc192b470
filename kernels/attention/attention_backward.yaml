# The gradients of attention, from weights that are computed again. ds is linear in dp, so the
# launch that makes dp applies the scale for both dq and dk.
version: 1
reference: attention_backward
tolerance:
  rtol: 1e-5
  atol: 2e-6
  backward: 2e-6
  # Where one key takes all the weight, dp - sum(p dp) is only the rounding of dp.
  least-atol: 2e-7 * abs(scale) * d * dout * v * max(q, k)
params: {m: 37, n: 70, d: 35, scale: 0.25}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [n, d]}
  - {name: v, type: f32, shape: [n, d]}
  - {name: dout, type: f32, shape: [m, d]}
  - {name: dq, type: f32, shape: [m, d], role: out}
  - {name: dk, type: f32, shape: [n, d], role: out}
  - {name: dv, type: f32, shape: [n, d], role: out}
  - {name: s, type: f32, shape: [m, n], role: scratch}
  - {name: p, type: f32, shape: [m, n], role: scratch}
  - {name: dp, type: f32, shape: [m, n], role: scratch}
  - {name: ds, type: f32, shape: [m, n], role: scratch}
launches:
  - kernel: ../matrix/matmul_bt.mlir
    args: [q, k, s, m, d, n, scale]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
  - {kernel: ../normalisation/row_softmax.mlir, args: [s, p, m, n], grid: ["cdiv(m, 4)"]}
  - {kernel: attn_bwd_mmt.mlir, args: [p, dout, dv, m, n, d], grid: ["cdiv(n, 32)", "cdiv(d, 32)"]}
  - kernel: ../matrix/matmul_bt.mlir
    args: [dout, v, dp, m, d, n, scale]
    grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
  - {kernel: attn_bwd_ds.mlir, args: [dp, p, ds, m, n], grid: ["cdiv(m, 4)"]}
  - {kernel: attn_context.mlir, args: [ds, k, dq, m, n, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
  - {kernel: attn_bwd_mmt.mlir, args: [ds, q, dk, m, n, d], grid: ["cdiv(n, 32)", "cdiv(d, 32)"]}
domain:
  m: [1, 32768]
  n: [1, 32768]
  d: [1, 32768]
  # Beyond this, a score's rounding can tie two keys, and the gradient at a tie is vast.
  q: [-256, 256]
  k: [-256, 256]
  largest: 1e12
inputs:
  - {name: ragged-blocks, data: {q: &unit {uniform: [-1, 1]}, k: *unit}}
  - name: full-tiles
    params: {m: 64, n: 64, d: 32, scale: 0.125}
    data:
      q: *unit
      k: *unit
      dout: {uniform: [-0.01, 0.01]}
  - name: underflowing
    params: {m: 5, n: 9, d: 16, scale: -0.5}
    data:
      q: {uniform: [4, 5], step: 1}
      k: {uniform: [4, 5], step: 1}
      dout: {uniform: [-0.01, 0.01]}
  - name: peak-far-above-the-rest
    params: {m: 16, n: 150, d: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
      dout: {uniform: [-0.01, 0.01]}
