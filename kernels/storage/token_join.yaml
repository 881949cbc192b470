version: 1
kernel: token_join.mlir
reference: token_join
tolerance: exact
params: {blocks: 3}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: scratch, type: f32, shape: [blocks, 128], role: scratch}
  - {name: out, type: f32, shape: [blocks, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - {name: overflowing, params: {blocks: 1}, data: {x: {magnitude: [1e37, 3e38]}}}
  - {name: several-blocks}
waivers:
  - mutant: token_join/args-swapped/59266d
    reason: out is a copy of scratch, so both end with the same lanes whichever is written first
