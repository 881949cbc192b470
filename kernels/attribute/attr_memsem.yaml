version: 1
kernel: attr_memsem.mlir
reference: attr_memsem
tolerance: exact
params: {blocks: 3}
args:
  - {name: x, type: i32, shape: [blocks, 128]}
  - {name: out, type: i32, shape: [blocks, 3, 128], role: inout}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - {name: one-block, params: {blocks: 1}}
  - {name: wrapping, data: {x: {bits: random}, out: {bits: random}}}
