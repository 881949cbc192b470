version: 1
kernel: layer_norm.mlir
reference: layer_norm
tolerance: {rtol: 5e-6, atol: 3e-6, backward: 2e-6}
params: {rows: 5, d: 45, eps: 1e-5}
args:
  - {name: x, type: f32, shape: [rows, d]}
  - {name: gamma, type: f32, shape: [d]}
  - {name: beta, type: f32, shape: [d]}
  - {name: out, type: f32, shape: [rows, d], role: out}
  - {name: d, type: i32}
  - {name: eps, type: f32}
grid: [rows]
domain: {rows: [1, 0x1000000], d: [1, 64], eps: [1e-12, 1], x: [-1e15, 1e15], largest: 1e35}
inputs:
  - {name: ragged-off-centre, data: {x: {uniform: [-1, 3]}}}
  - name: as-small-as-eps
    params: {rows: 3, d: 64, eps: 1e-6}
    data: {x: {uniform: [-1e-3, 1e-3]}}
  - name: close-pairs
    params: {d: 2, eps: 1e-12}
    data: {x: {uniform: [1000, 1004]}}
