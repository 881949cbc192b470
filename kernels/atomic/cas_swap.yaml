version: 1
kernel: cas_swap.mlir
reference: cas_swap
tolerance: exact
params: {n: 300}
args:
  - {name: state, type: i32, shape: [n], role: inout}
  - {name: cmp, type: i32, shape: [n]}
  - {name: val, type: i32, shape: [n]}
  - {name: old, type: i32, shape: [n], role: inout}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - name: wide-values
    params: {n: 128}
    data:
      state: {choice: [7, 0x10007, 0x7fffffff]}
      cmp: {choice: [7, 0x10007, 0x7fffffff]}
      val: {bits: random}
  - {name: hits-misses-and-idle-lanes, data: {state: {uniform: [-1, 2]}, cmp: {uniform: [-1, 2]}}}
