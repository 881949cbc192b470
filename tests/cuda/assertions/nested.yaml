version: 1
kernel: nested.mlir
params: {n: 3}
args:
  - {name: indices, type: i64, shape: [n]}
  - {name: out, type: i32, shape: [64], role: inout}
  - {name: n, type: i32}
grid: [4]
inputs:
  - {name: tame, data: {indices: {constant: 0}, out: {constant: 0}}, expect: {out: {constant: 28}}}
  - name: wild
    data: {indices: {values: [0, 1000000000000, 0]}, out: {constant: 0}}
    expect: {assert: true}
