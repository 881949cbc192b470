version: 1
kernel: shape_ops.mlir
reference: shape_ops
tolerance: exact
params: {blocks: 2}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 192], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [0, 0x400000]}
inputs:
  - {name: two-blocks}
  - {name: numbered-lanes, params: {blocks: 3}, data: {x: {formula: index}}}
