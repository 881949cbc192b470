version: 1
kernel: copyc.mlir
reference: copyc
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n, 2]}
  - {name: y, type: f32, shape: [n, 2], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 64)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ragged-blocks}
  - {name: longer-full-tiles, params: {n: 512}}
