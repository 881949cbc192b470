version: 1
kernel: bounded_static_rows.mlir
reference: matmul
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 40, n: 72, k: 39, rows: 100, columns: 110}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], strides: [columns, 1], role: out}
  - {name: k, type: i32}
  - {name: columns, type: i32}
grid: ["cdiv(rows, 32)", "cdiv(columns, 32)"]
domain: {m: [40, 40], n: [72, 72], k: [1, 32768], rows: [m, 32768], columns: [n, 32768]}
inputs:
  - {name: full-partial-and-empty-tiles}
  - {name: no-spare-room, params: {rows: 40, columns: 72, k: 16}}
