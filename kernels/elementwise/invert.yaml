version: 1
kernel: invert.mlir
reference: invert
tolerance: exact
params: {n: 600}
args:
  - {name: img, type: u8, shape: [n], role: inout}
  - {name: n, type: i32}
grid: ["cdiv(n, 256)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-every-level, data: {img: {formula: index % 256}}}
  - {name: part-of-a-tile, params: {n: 5}}
