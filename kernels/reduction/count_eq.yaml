version: 1
kernel: count_eq.mlir
reference: count_eq
tolerance: exact
params: {n: 300, target: 2}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [1], role: inout}
  - {name: n, type: i32}
  - {name: target, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], target: [-2147483648, 2147483647], out: {fixed: {constant: 0}}}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [0, 3], set: {-1: 2}}}}
  - name: target-equals-the-padding
    params: {n: 200, target: 0}
    data: {x: {choice: [0, 65536, -65536]}}
