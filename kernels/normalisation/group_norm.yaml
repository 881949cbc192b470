version: 1
kernel: group_norm.mlir
reference: group_norm
tolerance: {rtol: 5e-6, atol: 3e-6, backward: 2e-6}
params: {n: 2, groups: 3, width: 5, hw: 37, eps: 1e-5, c: groups * width}
args:
  - {name: x, type: f16, shape: [n, c, hw]}
  - {name: gamma, type: f32, shape: [c]}
  - {name: beta, type: f32, shape: [c]}
  - {name: out, type: f32, shape: [n, c, hw], role: out}
  - {name: c, type: i32}
  - {name: hw, type: i32}
  - {name: width, type: i32}
  - {name: eps, type: f32}
grid: [groups, n]
domain: {n: [1, 256], groups: [1, 64], width: [1, 8], hw: [1, 8192], eps: [1e-12, 1], largest: 1e35}
inputs:
  - {name: ragged-off-centre, data: {x: {uniform: [-1, 3]}}}
  - name: as-small-as-eps
    params: {n: 3, groups: 2, width: 8, hw: 16, eps: 1e-6}
    data: {x: {uniform: [-1e-3, 1e-3]}}
  - {name: far-off-centre, data: {x: {uniform: [20, 24]}}}
