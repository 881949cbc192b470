# Partial sums, joined by an atomic through a view.
version: 1
kernel: column_sums.tileirbc  # from atomics.py
abi: cutile
reference: {python: "refs.py:column_sums"}
tolerance: exact
params: {rows: 21, cols: 37}
args:
  - {name: x, type: i32, shape: [rows, cols]}
  - {name: sums, type: i32, shape: [cols], role: inout}
grid: ["cdiv(rows, 8)", "cdiv(cols, 16)"]
domain:
  rows: [1, 4096]
  cols: [1, 4096]
  x: [-100000, 100000]
  sums: [-100000, 100000]
inputs:
  - {name: ragged}
  - {name: whole-tiles, params: {rows: 16, cols: 16}}
