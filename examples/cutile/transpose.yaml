# A transpose through tiles that are not square.
version: 1
kernel: transpose.tileirbc  # from elementwise.py
abi: cutile
reference: {python: "refs.py:transpose"}
tolerance: exact
params: {rows: 37, cols: 45}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: out, type: f32, shape: [cols, rows], role: out}
grid: ["cdiv(rows, 16)", "cdiv(cols, 32)"]
domain:
  rows: [1, 4096]
  cols: [1, 4096]
inputs:
  - {name: ragged}
  - {name: one-row, params: {rows: 1, cols: 64}}
