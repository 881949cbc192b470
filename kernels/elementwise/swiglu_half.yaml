# Only the last rounding is in f16, so a correct kernel is off by one ulp at most. This allows two.
version: 1
kernel: swiglu_half.mlir
reference: swiglu_half
tolerance: {rtol: 2e-3, atol: 1.2e-7}
params: {n: 300}
args:
  - {name: x, type: f16, shape: [2, n]}
  - {name: out, type: f16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000], x: [-255, 255]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-6, 6]}}}
  - {name: one-full-tile, params: {n: 128}, data: {x: {uniform: [-2, 2]}}}
