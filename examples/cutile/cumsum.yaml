# Running sums of rows of any width, in 64 bits.
version: 1
kernel: cumsum.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:cumsum"}
tolerance: exact
params: {rows: 3, cols: 77}
args:
  - {name: x, type: i32, shape: [rows, cols]}
  - {name: out, type: i64, shape: [rows, cols], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 4096]
inputs:
  - {name: ragged, data: {x: {uniform: [-2147483648, 2147483647]}}}
  - {name: whole-tiles, params: {cols: 64}}
