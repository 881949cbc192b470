version: 1
kernel: assume_same.mlir
reference: assume_same
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: i32, shape: [n / 2, 2]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain:
  n: {range: [0, 0x40000000], step: 2}
  x: {range: [-0x2aaaaaaa, 0x2aaaaaaa], repeat-half: true}
inputs:
  - {name: one-full-tile, params: {n: 128}}
  - {name: ragged-blocks}
