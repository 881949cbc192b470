version: 1
kernel: reverse.mlir
reference: reverse
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n], role: inout}
  - {name: n, type: i32}
grid: ["cdiv(n / 2, 64)"]
domain: {n: {range: [0, 0x40000000], step: 2}}
inputs:
  - {name: ragged-blocks}
  - {name: one-pair, params: {n: 2}}
