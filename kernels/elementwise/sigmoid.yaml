# Where exp overflows, the kernel gives 0 for a subnormal answer.
version: 1
kernel: sigmoid.mlir
reference: sigmoid
tolerance: {rtol: 2e-6, atol: 1e-37}
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-8, 8]}}}
  - {name: saturated, params: {n: 4}, data: {x: {values: [-1000, -200, 20, 1000]}}}
