version: 1
kernel: bounded_static_columns.mlir
reference: matmul
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 96, n: 40, k: 39, rows: 100, columns: 110}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], strides: [1, rows], role: out}
  - {name: k, type: i32}
  - {name: rows, type: i32}
grid: ["cdiv(rows, 32)", "cdiv(columns, 32)"]
domain: {m: [96, 96], n: [40, 40], k: [1, 32768], rows: [m, 32768], columns: [n, 32768]}
inputs:
  - {name: full-partial-and-empty-tiles}
  - {name: no-spare-room, params: {rows: 96, columns: 40, k: 16}}
