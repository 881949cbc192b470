version: 1
kernel: ptr_recast.mlir
reference: ptr_recast
tolerance: exact
pins: [nan, signed-zero, subnormal]
params: {blocks: 3}
args:
  - {name: patterns, type: i32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - name: special-values
    params: {blocks: 1}
    data: {patterns: {choice: [0, -0x80000000, 1, 0x7f800000, -0x800000, 0x7fc00000]}}
  - {name: any-bits, data: {patterns: {bits: random}}}
