version: 1
kernel: subarray_sum3d.mlir
reference: subarray_sum3d
tolerance: exact
params: {rows: 15, cols: 25, d1: 6, d0: 2, r1: 13, r0: 3, c1: 22, c0: 4}
args:
  - {name: x, type: i32, shape: [d1 + 1, rows, cols]}
  - {name: out, type: i32, shape: [1], role: inout}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
  - {name: d0, type: i32}
  - {name: d1, type: i32}
  - {name: r0, type: i32}
  - {name: r1, type: i32}
  - {name: c0, type: i32}
  - {name: c1, type: i32}
grid: ["cdiv(d1 - d0 + 1, 2)", "cdiv(r1 - r0 + 1, 8)", "cdiv(c1 - c0 + 1, 16)"]
domain:
  rows: [1, 1024]
  cols: [1, 1024]
  d1: [0, 1023]
  d0: [0, d1]
  r1: [0, rows - 1]
  r0: [0, r1]
  c1: [0, cols - 1]
  c0: [0, c1]
  out: {fixed: {constant: 0}}
inputs:
  - {name: ragged-wrapping, data: {x: {bits: random}}}
  - name: part-of-a-tile
    params: {rows: 5, cols: 9, d1: 1, d0: 1, r1: 3, r0: 1, c1: 6, c0: 2}
  - name: whole-volume
    params: {rows: 8, cols: 32, d1: 7, d0: 0, r1: 7, r0: 0, c1: 31, c0: 0}
