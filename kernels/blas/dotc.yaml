version: 1
kernel: dotc.mlir
reference: dotc
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {n: 300}
args:
  - {name: x, type: f32, shape: [n, 2]}
  - {name: y, type: f32, shape: [n, 2]}
  - {name: out, type: f32, shape: [1, 2], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 0x20000000], largest: 1e14}
inputs:
  - {name: ragged}
  - {name: longer-full-tiles, params: {n: 512}}
