# A softmax of each row.
version: 1
kernel: softmax.13.3.tileirbc  # from kernels.py
abi: cutile
reference: {python: "refs.py:softmax"}
tolerance: {rtol: 1e-5, atol: 1e-9}
params: {rows: 3, cols: 100}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: out, type: f32, shape: [rows, cols], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 128]
  x: [-10000, 10000]
inputs:
  - {name: ragged, data: {x: {uniform: [-4, 4]}}}
  - {name: full, params: {cols: 128}, data: {x: {uniform: [-4, 4]}}}
  - {name: large, params: {cols: 77}, data: {x: {uniform: [1000, 1016]}}}
