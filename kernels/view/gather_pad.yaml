version: 1
kernel: gather_pad.mlir
reference: gather_pad
tolerance: exact
params: {count: 19, rows: 11, cols: 41, gcols: 50, pad: 0}
args:
  - {name: ids, type: i32, shape: [count]}
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: out, type: f32, shape: [count, gcols], role: out}
  - {name: count, type: i32}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
  - {name: gcols, type: i32}
grid: ["cdiv(count, 8)", "cdiv(gcols, 32)"]
domain:
  count: [1, 0x4000]
  rows: [1, 0x10000]
  cols: [1, 0x4000]
  gcols: [1, 0x4000]
  ids: [0, 0x7fffffff]
  require: ["cdiv(gcols, 32) <= cdiv(cols, 32)"]  # no tile lies wholly beside x
inputs:
  - {name: ragged-and-widened, data: {ids: {uniform: [0, 10], set: {-1: 10}}}}
  - name: rows-that-x-lacks
    params: {count: 5, rows: 4, cols: 32, gcols: 32}
    data: {ids: {values: [3, 4, 0, 65537, 2]}}
