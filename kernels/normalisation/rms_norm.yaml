version: 1
kernel: rms_norm.mlir
reference: rms_norm
tolerance: {rtol: 2e-6, atol: 1e-30}
params: {n: 150, eps: 1e-5}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: eps, type: f32}
grid: [1]
domain: {n: [1, 0x1000000], eps: [1e-12, 1], x: [-1e15, 1e15]}
inputs:
  - {name: ragged-tiles, data: {x: {normal: [0, 2]}}}
  - {name: as-small-as-eps, params: {n: 64, eps: 1e-6}, data: {x: {uniform: [-1e-3, 1e-3]}}}
