# z is a sum of values of phi, so it is never negative. Below the range of q a whole row of phi(q)
# may underflow, and above the ranges the divisor may overflow.
version: 1
kernel: lin_attn_out.mlir
reference: lin_attn_out
tolerance: {rtol: 1e-5, atol: 5e-7, backward: 2e-6}
params: {m: 70, d: 39}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: s, type: f32, shape: [d, d]}
  - {name: z, type: f32, shape: [d, d]}
  - {name: out, type: f32, shape: [m, d], role: out}
  - {name: m, type: i32}
  - {name: d, type: i32}
grid: ["cdiv(m, 32)", "cdiv(d, 32)"]
domain: {m: [1, 32768], d: [1, 32768], q: [-80, 1e16], z: [0, 1e16], largest: 1e16}
inputs:
  - {name: ragged-blocks, data: {q: {uniform: [-4, 4]}, z: {uniform: [0.5, 2]}}}
  - name: full-tiles
    params: {m: 96, d: 32}
    data:
      q: {uniform: [-4, 4]}
      z: {uniform: [0.5, 2]}
