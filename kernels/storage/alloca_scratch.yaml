version: 1
kernel: alloca_scratch.mlir
reference: alloca_scratch
tolerance: {rtol: 1e-6, atol: 0}
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: one-full-tile, params: {n: 128}, data: {x: {magnitude: [1e-20, 1e20]}}}
  - {name: ragged-blocks}
