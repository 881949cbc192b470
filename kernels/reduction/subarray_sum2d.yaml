version: 1
kernel: subarray_sum2d.mlir
reference: subarray_sum2d
tolerance: exact
params: {cols: 50, r1: 22, r0: 3, c1: 46, c0: 5}
args:
  - {name: x, type: i32, shape: [r1 + 1, cols]}
  - {name: out, type: i32, shape: [1], role: inout}
  - {name: cols, type: i32}
  - {name: r0, type: i32}
  - {name: r1, type: i32}
  - {name: c0, type: i32}
  - {name: c1, type: i32}
grid: ["cdiv(r1 - r0 + 1, 8)", "cdiv(c1 - c0 + 1, 32)"]
domain:
  cols: [1, 32768]
  r1: [0, 32767]
  r0: [0, r1]
  c1: [0, cols - 1]
  c0: [0, c1]
  out: {fixed: {constant: 0}}
inputs:
  - {name: ragged-wrapping, data: {x: {bits: random}}}
  - {name: whole-matrix, params: {cols: 64, r1: 23, r0: 0, c1: 63, c0: 0}}
