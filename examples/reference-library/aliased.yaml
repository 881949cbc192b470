# x and out are blocks of one wide matrix: the same block, or the two halves of each row.
version: 1
kernel: scale.mlir
reference: {library: build/libreferences.so, symbol: scale}
tolerance: exact
params: {rows: 11, cols: 21, half: 0, factor: -1.5, stride: 2 * cols}
args:
  - {name: x, type: f32, shape: [rows, cols], strides: [stride, 1]}
  - {name: out, type: f32, shape: [rows, cols], strides: [stride, 1], role: out,
     alias: x, offset: half * cols}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
  - {name: stride, type: i32}
  - {name: stride, type: i32}
  - {name: factor, type: f32}
grid: ["cdiv(rows, 8)", "cdiv(cols, 16)"]
domain: {rows: [1, 4096], cols: [1, 4096], half: [0, 1]}
inputs:
  - {name: in-place}
  - {name: side-by-side, params: {half: 1, rows: 19, cols: 37, factor: 0.3}}
