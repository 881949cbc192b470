version: 1
name: fixture_histogram
kernel: histogram.mlir
tolerance: exact
params: {stride: 3, far: 0x100000000}
args:
  - {name: keys, type: i32, shape: [8], strides: [stride]}
  - {name: bins, type: i32, shape: [8], role: inout}
  - {name: stride, type: i32}
  - {name: far, type: i64}
# fires: grid-replicated
grid: [1]
domain: {keys: [0, 7]}
inputs:
  - name: collisions
    data: {keys: {values: [3, 3, 0, 7, 3, 1, 0, 5]}, bins: {constant: 0}}
    expect: {bins: {values: [2, 1, 0, 3, 0, 1, 0, 1]}}
