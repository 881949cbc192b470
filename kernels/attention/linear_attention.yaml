# Attention under the weights phi(q) phi(k)^T, which are never formed. The second launch is the
# first with ones for v, so the first column of z is the sum of the rows of phi(k), and one column
# of blocks is enough.
version: 1
reference: linear_attention
tolerance: {rtol: 1e-5, atol: 5e-7, backward: 2e-6}
params: {m: 45, d: 39}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [m, d]}
  - {name: v, type: f32, shape: [m, d]}
  - {name: out, type: f32, shape: [m, d], role: out}
  - {name: ones, type: f32, shape: [m, d]}
  - {name: s, type: f32, shape: [d, d], role: scratch}
  - {name: z, type: f32, shape: [d, d], role: scratch}
launches:
  - {kernel: lin_attn_s.mlir, args: [k, v, s, m, d], grid: ["cdiv(d, 32)", "cdiv(d, 32)"]}
  - {kernel: lin_attn_s.mlir, args: [k, ones, z, m, d], grid: ["cdiv(d, 32)"]}
  - {kernel: lin_attn_out.mlir, args: [q, s, z, out, m, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
domain: {m: [1, 32768], d: [1, 32768], q: [-80, 1e16], ones: {fixed: {constant: 1}}, largest: 1e6}
inputs:
  - {name: ragged-blocks, data: {q: {uniform: [-4, 4]}}}
  - {name: full-tiles, params: {m: 64, d: 32}, data: {q: {uniform: [-4, 4]}}}
