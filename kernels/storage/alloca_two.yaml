version: 1
kernel: alloca_two.mlir
reference: alloca_two
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], x: [-0x40000000, 0x3fffffff]}
inputs:
  - {name: one-full-tile, params: {n: 128}}
  - {name: ragged-blocks}
