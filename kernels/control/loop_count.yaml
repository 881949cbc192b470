version: 1
kernel: loop_count.mlir
reference: loop_count
tolerance: exact
params: {n: 100, fuel: 200, segs: 2}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i16, shape: [2, n], role: out}
  - {name: n, type: i32}
  - {name: fuel, type: i32}
grid: [1]
domain: {n: [1, 128], fuel: [0, 0x7fff]}
inputs:
  - {name: ragged-settling, data: {x: {uniform: [1, 26]}}}
  - {name: out-of-fuel, params: {n: 128, fuel: 12}, data: {x: {uniform: [-40, 100000]}}}
  - name: wide-and-negative
    params: {n: 99}
    data: {x: {uniform: [1, 4], set: {-1: -2000000000, -2: 2000000000}}}
