version: 1
kernel: fill.mlir
reference: fill
tolerance: exact
params: {n: 300, alpha: 1.7}
args:
  - {name: x, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: alpha, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks}
  - {name: longer-full-tiles, params: {n: 512, alpha: -0.3}}
