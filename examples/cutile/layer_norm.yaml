# Layer normalisation of rows of any width.
version: 1
kernel: layer_norm.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:layer_norm"}
tolerance: {rtol: 1e-4, atol: 1e-4}
params: {rows: 3, cols: 77, eps: 0.01}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: weight, type: f32, shape: [cols]}
  - {name: bias, type: f32, shape: [cols]}
  - {name: out, type: f32, shape: [rows, cols], role: out}
  - {name: eps, type: f32}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 1024]
  eps: [0.01, 1]
  x: [-8, 8]
  weight: [-2, 2]
  bias: [-2, 2]
inputs:
  - {name: ragged}
  - {name: off-centre, params: {cols: 64}, data: {x: {uniform: [3, 3.5]}}}
  - {name: one-column, params: {cols: 1}}
