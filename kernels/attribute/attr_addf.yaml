version: 1
kernel: attr_addf.mlir
reference: attr_addf
tolerance: exact
# Whole numbers whose sums stay within 2^24 add exactly, in whatever order the blocks arrive.
params: {blocks: 5}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [128], role: inout}
  - {name: blocks, type: i32}
grid: [blocks]
domain:
  blocks: [1, 4095]
  x: {range: [-4096, 4096], step: 1}
  out: {range: [-4096, 4096], step: 1}
inputs:
  - {name: contended}
  - {name: one-block, params: {blocks: 1}}
  - {name: many-blocks, params: {blocks: 40}}
