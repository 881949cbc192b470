version: 1
kernel: scalar_len.mlir
reference: scalar_len
tolerance: exact
params: {blocks: 3, n: 300}
args:
  - {name: x, type: f32, shape: ["max(0, min(n, blocks * 128))"]}
  - {name: out, type: f32, shape: [blocks * 128], role: inout}
  - {name: n, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000], n: [-0x80000000, 0x7fffffff]}
inputs:
  - {name: negative, params: {blocks: 1, n: -5}}
  - {name: ragged-blocks}
  - {name: beyond-the-grid, params: {blocks: 2, n: 1000}}
