# The first place of each row's largest value.
version: 1
kernel: argmax.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:argmax"}
tolerance: exact
params: {rows: 6, cols: 50}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: index, type: i32, shape: [rows], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 64]
inputs:
  - {name: ragged}
  - {name: negative, params: {cols: 33}, data: {x: {uniform: [-9, -1]}}}
  - {name: ties, params: {cols: 64}, data: {x: {choice: [1, 2, 3]}}}
