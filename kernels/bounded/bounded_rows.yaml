version: 1
kernel: bounded_rows.mlir
reference: matmul
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 45, n: 38, k: 39, rows: 70, columns: 75}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], strides: [columns, 1], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
  - {name: columns, type: i32}
grid: ["cdiv(rows, 32)", "cdiv(columns, 32)"]
domain: {rows: [1, 32768], columns: [1, 32768], m: [0, rows], n: [0, columns], k: [1, 32768]}
inputs:
  - {name: full-partial-and-empty-tiles}
  - {name: no-spare-room, params: {m: 64, n: 96, k: 16, rows: 64, columns: 96}}
  - {name: part-of-one-tile, params: {m: 7, n: 3, k: 5}}
  - {name: no-rows, params: {m: 0}}
  - {name: no-columns, params: {n: 0}}
