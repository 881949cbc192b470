version: 1
kernel: apsp_step.mlir
reference: apsp_step
tolerance: exact
params: {n: 21}
args:
  - {name: dist, type: f32, shape: [n, n], role: inout}
  - {name: round, type: i32, shape: [1]}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 32], round: [0, n - 1]}
inputs:
  - {name: full-tile, params: {n: 32}, data: {dist: {uniform: [0, 10]}, round: {constant: 13}}}
  - name: last-round-with-a-negative-loop
    data: {dist: {uniform: [-1, 1], set: {-1: -0.5}}, round: {constant: n - 1}}
