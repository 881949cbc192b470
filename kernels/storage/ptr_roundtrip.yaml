version: 1
kernel: ptr_roundtrip.mlir
reference: ptr_roundtrip
tolerance: exact
params: {blocks: 3, delta: 5}
args:
  - {name: x, type: f32, shape: [blocks * 128 + delta]}
  - {name: out, type: f32, shape: [blocks * 128], role: out}
  - {name: blocks, type: i32}
  - {name: delta, type: i64}
grid: [blocks]
domain: {blocks: [1, 0x10000], delta: [0, 0x40000000]}
inputs:
  - {name: past-a-tile, params: {blocks: 1, delta: 132}}
  - {name: odd-shift}
  - {name: no-shift, params: {blocks: 2, delta: 0}}
