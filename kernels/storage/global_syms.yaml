version: 1
kernel: global_syms.mlir
reference: global_syms
tolerance: exact
params: {n: 21}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [3, n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 32]}
inputs:
  - {name: part-of-the-tables}
  - {name: whole-tables, params: {n: 32}}
