version: 1
kernel: subarray_sum.mlir
reference: subarray_sum
tolerance: exact
params: {hi: 340, lo: 37}
args:
  - {name: x, type: i32, shape: [hi]}
  - {name: out, type: i32, shape: [1], role: out}
  - {name: lo, type: i32}
  - {name: hi, type: i32}
grid: [1]
domain: {hi: [0, 0x40000000], lo: [0, hi]}
inputs:
  - {name: ragged-wrapping, data: {x: {bits: random}}}
  - {name: from-the-start, params: {hi: 128, lo: 0}}
  - {name: empty-range, params: {hi: 9, lo: 9}}
