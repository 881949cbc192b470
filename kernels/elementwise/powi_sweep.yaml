# The reference squares and multiplies in the device's order, so every bit must agree.
version: 1
kernel: powi_sweep.mlir
reference: powi_sweep
tolerance: exact
params: {blocks: 3}
args:
  - {name: x, type: f64, shape: [blocks, 128]}
  - {name: n, type: i32, shape: [blocks, 128]}
  - {name: out, type: f64, shape: [blocks, 2, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [0, 0x400000]}
inputs:
  - {name: past-a-byte, data: {x: {magnitude: [0.5, 2]}, n: {uniform: [-300, 300]}}}
  - name: past-16-bits
    params: {blocks: 4}
    data: {x: {uniform: [0.9999, 1.0001]}, n: {uniform: [-1000000, 1000000]}}
  - name: zeros-and-overflow
    params: {blocks: 1}
    data: {x: {choice: [0.0, -0.0, 1, -1, 1e200, -1e-200]}, n: {uniform: [-3, 3]}}
