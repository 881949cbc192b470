version: 1
kernel: flash_attn.mlir
reference: flash_attn
tolerance: {rtol: 1e-5, atol: 2e-6, backward: 1e-5}
params: {m: 21, n: 75, d: 40, scale: 0.25, bk: 32}
args:
  - {name: q, type: f32, shape: [m, d]}
  - {name: k, type: f32, shape: [n, d]}
  - {name: v, type: f32, shape: [n, d]}
  - {name: o, type: f32, shape: [m, d], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: d, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 16)"]
domain: {m: [1, 16777216], n: [1, 16777216], d: [1, 64], bk: [32, 32], largest: 1e12}
inputs:
  - {name: ragged-blocks}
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
