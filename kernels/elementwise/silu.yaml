# Only the last rounding is in f16, so a correct kernel is off by one ulp at most. This allows two.
version: 1
kernel: silu.mlir
reference: silu
tolerance: {rtol: 2e-3, atol: 1.2e-7}
params: {n: 300}
args:
  - {name: x, type: f16, shape: [n]}
  - {name: out, type: f16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-8, 8]}}}
  - {name: exp-overflows, params: {n: 100}, data: {x: {magnitude: [0.001, 60000]}}}
