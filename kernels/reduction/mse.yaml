version: 1
kernel: mse.mlir
reference: mse
tolerance: {rtol: 2e-6, atol: 1e-30}
params: {n: 300}
args:
  - {name: p, type: f32, shape: [n]}
  - {name: t, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 0x1000000], p: [-1e15, 1e15], t: [-1e15, 1e15]}
inputs:
  - {name: ragged-tiles, data: {p: {uniform: [-4, 4]}, t: {uniform: [-4, 4]}}}
  - name: close-and-far-from-zero
    params: {n: 128}
    data: {p: {uniform: [1000, 1001]}, t: {uniform: [1000, 1001]}}
