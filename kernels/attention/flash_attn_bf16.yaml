# The reference rounds the weights as the kernel does. Every score here is an exact multiple of
# 1/16, and no exponential of one lies near a tie of bf16, so the tolerance can be that of f32.
version: 1
kernel: flash_attn_bf16.mlir
reference: flash_attn
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 2e-6}
params: {m: 21, n: 75, d: 40, scale: 0.25, bk: 32, p_round: 1}
args:
  - {name: q, type: bf16, shape: [m, d]}
  - {name: k, type: bf16, shape: [n, d]}
  - {name: v, type: bf16, shape: [n, d]}
  - {name: o, type: f32, shape: [m, d], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: d, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 16)"]
domain:
  m: [1, 16777216]
  n: [1, 16777216]
  d: [1, 64]
  bk: [32, 32]
  p_round: [1, 1]
  largest: 1e12
inputs:
  - name: ragged-blocks
    data:
      q: {uniform: [-1, 1], step: 0.5}
      k: {uniform: [-1, 1], step: 0.5}
  - name: full-tiles-underflowing
    params: {m: 32, n: 64, d: 64, scale: -0.5}
    data:
      q: {uniform: [2, 3], step: 1}
      k: {uniform: [2, 3], step: 1}
  - name: peak-far-above-the-rest
    params: {m: 16, n: 80, d: 4, scale: 16}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
  - name: operands-need-all-their-bits
    params: {m: 4, n: 9, d: 3, scale: 0.0625}
    data:
      q: {choice: [-17, 17, 19]}
      k: {uniform: [-2, 2], step: 1}
  - name: products-past-the-range-of-f16
    params: {m: 4, n: 9, d: 3, scale: 0x1p-18}
    data:
      q: {uniform: [-512, 512], step: 256}
      k: {uniform: [-512, 512], step: 256}
