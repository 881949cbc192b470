version: 1
kernel: attr_approx.mlir
reference: attr_approx
tolerance: {rtol: 1e-6, atol: 0}
params: {blocks: 3}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 2, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000], x: [0, 3.4e38]}
inputs:
  - {name: near-one, params: {blocks: 1}, data: {x: {uniform: [0.5, 2]}}}
  - {name: many-binades, data: {x: {positive: [1e-30, 1e30], set: {0: 0}}}}
