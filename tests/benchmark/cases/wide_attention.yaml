# Each weight is rounded to f16, by at most 2^-11 of itself, and no |v| is over 1: so an output moves
# by at most 2^-11. Its own rounding and the reference's may then differ by 2^-10 of it. The tolerance
# is twice each, which leaves room for sums in any order, and for tensor cores that truncate them.
version: 1
kernel: wide_attention.mlir
reference: causal_attention
tolerance: {rtol: 2e-3, atol: 1e-3}
params: {m: 170, n: 141, d: 128, scale: 0.25}
args:
  - {name: q, type: f16, shape: [m, d]}
  - {name: k, type: f16, shape: [n, d]}
  - {name: v, type: f16, shape: [n, d]}
  - {name: o, type: f16, shape: [m, d], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 128)"]
domain: {m: [1, 16777216], n: [1, 16777216], d: [128, 128]}
inputs:
  - name: ragged-blocks
    data:
      v: {uniform: [-1, 1]}
  - name: peak-far-above-the-rest
    params: {m: 200, n: 260, scale: 1}
    data:
      q: {uniform: [-8, 8], step: 1}
      k: {uniform: [-8, 8], step: 1}
      v: {uniform: [-1, 1]}
  - name: underflowing
    params: {m: 5, n: 9, scale: -0.25}
    data:
      q: {uniform: [2, 3], step: 1}
      k: {uniform: [2, 3], step: 1}
      v: {uniform: [-1, 1]}
