# A bias, then the tanh form of GELU.
version: 1
kernel: bias_gelu.tileirbc  # from elementwise.py
abi: cutile
reference: {python: "refs.py:bias_gelu"}
tolerance: {rtol: 1e-3, atol: 1e-5}
params: {rows: 7, cols: 45}
args:
  - {name: x, type: f16, shape: [rows, cols]}
  - {name: bias, type: f16, shape: [cols]}
  - {name: out, type: f16, shape: [rows, cols], role: out}
grid: ["cdiv(rows, 4)", "cdiv(cols, 32)"]
domain:
  rows: [1, 4096]
  cols: [1, 4096]
  x: [-1000, 1000]
  bias: [-8, 8]
inputs:
  - {name: ragged, data: {x: {uniform: [-3, 3]}, bias: {uniform: [-1, 1]}}}
  - {name: saturated, params: {rows: 4, cols: 32}}
