version: 1
kernel: attr_ucmp.mlir
reference: attr_ucmp
tolerance: exact
params: {blocks: 3, lo: 3, hi: 14}
args:
  - {name: out, type: i16, shape: [blocks, 2, 128], role: out}
  - {name: blocks, type: i32}
  - {name: lo, type: i32}
  - {name: hi, type: i32}
grid: [blocks]
domain:
  blocks: [1, 0x10000]
  lo: [-0x80000000, 0x7fffffff]
  hi: [-0x80000000, 0x7fffffff]
  require: ["(hi - lo) % 0x100000000 <= 0x7fff"]  # so that both loops end soon
inputs:
  - {name: both-run}
  - {name: across-zero, params: {blocks: 2, lo: -4, hi: 5}}
  - {name: across-the-sign-bit, params: {blocks: 1, lo: 0x7ffffffa, hi: -0x7ffffffd}}
  - {name: counts-past-8-bits, params: {blocks: 4, lo: 1, hi: 131}}
