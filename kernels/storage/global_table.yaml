version: 1
kernel: global_table.mlir
reference: global_table
tolerance: exact
params: {n: 21}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 32]}
inputs:
  - {name: part-of-the-tables}
  - {name: whole-tables, params: {n: 32}}
