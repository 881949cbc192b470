version: 1
kernel: max_subarray.mlir
reference: max_subarray
tolerance: exact
params: {n: 150, w: 7}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [1], role: out}
  - {name: n, type: i32}
  - {name: w, type: i32}
grid: [1]
domain: {n: [1, 0x40000000], w: [1, n]}
inputs:
  - {name: ragged-wrapping, data: {x: {bits: random}}}
  - name: negative-with-the-first-window-best
    params: {n: 140, w: 70}
    data: {x: {formula: -1000 - index}}
  - {name: last-window-best, params: {n: 170, w: 3}, data: {x: {formula: index * index - 5000}}}
  - {name: lowest-possible, params: {n: 1, w: 1}, data: {x: {constant: -2147483648}}}
