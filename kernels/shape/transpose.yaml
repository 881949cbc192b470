version: 1
kernel: transpose.mlir
reference: transpose
tolerance: exact
params: {rows: 37, cols: 45}
args:
  - {name: x, type: f16, shape: [rows, cols]}
  - {name: out, type: f16, shape: [cols, rows], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
grid: ["cdiv(rows, 16)", "cdiv(cols, 32)"]
domain: {rows: [1, 32768], cols: [1, 32768]}
inputs:
  - {name: ragged-blocks}
  - {name: part-of-a-tile, params: {rows: 5, cols: 3}}
