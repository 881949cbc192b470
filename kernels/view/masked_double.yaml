version: 1
kernel: masked_double.mlir
reference: masked_double
tolerance: exact
params: {rows: 13, cols: 23, limit: rows * cols}
args:
  - {name: x, type: f32, shape: [limit]}
  - {name: out, type: f32, shape: [limit], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
grid: ["cdiv(limit, 128)"]
domain: {rows: [1, 0x8000], cols: [1, 0x8000]}
inputs:
  - {name: ragged-blocks}
  - {name: overflowing, params: {rows: 16, cols: 32}, data: {x: {magnitude: [1e37, 3e38]}}}
