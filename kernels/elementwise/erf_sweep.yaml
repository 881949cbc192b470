# The formula is good to 1.5e-7 absolute; the rest is rounding in f32.
version: 1
kernel: erf_sweep.mlir
reference: erf_sweep
tolerance: {rtol: 0, atol: 3e-6}
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-4, 4]}}}
  - {name: tiny-to-huge, params: {n: 100}, data: {x: {magnitude: [1e-6, 1e6]}}}
