# Rows of f32 as e4m3, each with its scale.
version: 1
kernel: fp8_quantize.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:fp8_quantize"}
tolerance: exact
params: {rows: 4, cols: 50}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: q, type: f8E4M3FN, shape: [rows, cols], role: out}
  - {name: scales, type: f32, shape: [rows], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 64]
inputs:
  - {name: ragged}
  - {name: wide-range, params: {cols: 64}, data: {x: {magnitude: [1e-3, 1e3]}}}
  - {name: zeros, params: {cols: 3}, data: {x: {constant: 0}}}
