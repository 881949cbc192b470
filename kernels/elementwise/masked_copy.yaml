version: 1
kernel: masked_copy.mlir
reference: masked_copy
tolerance: exact
pins: [nan, signed-zero, subnormal]
params: {n: 300}
args:
  - {name: x, type: bf16, shape: [n]}
  - {name: out, type: bf16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-any-bits, data: {x: {bits: random}}}
  - {name: part-of-a-tile, params: {n: 5}}
