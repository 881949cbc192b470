version: 1
kernel: insert_tile.mlir
reference: insert_tile
tolerance: exact
params: {blocks: 2}
args:
  - {name: x, type: f32, shape: [blocks, 16, 8]}
  - {name: out, type: f32, shape: [blocks, 2, 16, 8], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [0, 0x400000]}
inputs:
  - {name: two-blocks}
  - {name: numbered-lanes, params: {blocks: 3}, data: {x: {formula: index}}}
