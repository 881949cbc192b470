# Chosen rows of a matrix, through a gather view.
version: 1
kernel: take_rows.tileirbc  # from indexing.py
abi: cutile
reference: {python: "refs.py:take_rows"}
tolerance: exact
params: {rows: 30, cols: 37, n: 21}
args:
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: ids, type: i32, shape: [n]}
  - {name: out, type: f32, shape: [n, cols], role: out}
grid: ["cdiv(n, 8)", "cdiv(cols, 16)"]
domain:
  rows: [1, 4096]
  cols: [1, 4096]
  n: [1, 4096]
  ids: [0, rows - 1]
inputs:
  - {name: ragged}
  - {name: both-ends, params: {rows: 2, cols: 16, n: 16}}
