# Rows with gaps between them. The gaps hold poison, and must keep it.
version: 1
kernel: scale.mlir
reference: {library: build/libreferences.so, symbol: scale}
tolerance: exact
params:
  rows: 11
  cols: 21
  x_gap: 3
  out_gap: 8
  factor: -1.5
  x_stride: cols + x_gap
  out_stride: cols + out_gap
args:
  - {name: x, type: f32, shape: [rows, cols], strides: [x_stride, 1]}
  - {name: out, type: f32, shape: [rows, cols], strides: [out_stride, 1], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
  - {name: x_stride, type: i32}
  - {name: out_stride, type: i32}
  - {name: factor, type: f32}
grid: ["cdiv(rows, 8)", "cdiv(cols, 16)"]
domain: {rows: [1, 4096], cols: [1, 4096], x_gap: [0, 4096], out_gap: [0, 4096]}
inputs:
  - {name: gaps}
  - {name: dense, params: {rows: 16, cols: 32, x_gap: 0, out_gap: 0, factor: 0.3}}
