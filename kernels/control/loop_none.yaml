version: 1
kernel: loop_none.mlir
reference: loop_none
tolerance: exact
params: {n: 100, threshold: 2, step: 0.375, fuel: 20}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: threshold, type: f32}
  - {name: step, type: f32}
  - {name: fuel, type: i32}
grid: [1]
domain:
  n: [1, 128]
  x: [-1e30, 1e30]
  threshold: [-1e30, 1e30]
  step: [-1e30, 1e30]
  fuel: [0, 0x10000]
inputs:
  - {name: never-entered, data: {x: {uniform: [-1, 1]}}}
  - name: descending-to-a-tie
    params: {n: 99, threshold: -8, step: -0.5, fuel: 30}
    data: {x: {uniform: [-9, -5], set: {-1: -3}}}
  - {name: out-of-fuel, params: {n: 128, threshold: 0, fuel: 7}, data: {x: {uniform: [-1, 1]}}}
