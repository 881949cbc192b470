version: 1
kernel: assert_fail.mlir
reference: assert_pass
tolerance: exact
params: {n: 300, limit: 1000000}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: limit, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], limit: [1, 0x7fffffff]}
inputs:
  - {name: all-below, data: {x: {uniform: [-1000000, 999999]}}}
  - name: last-lane-at-the-limit
    params: {n: 401, limit: 500}
    data: {x: {uniform: [-500, 499], set: {-1: 500}}}
    expect: {assert: true}
