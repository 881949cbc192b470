# 1 + tanh cancels for a negative x, so the error there is absolute.
version: 1
kernel: gelu_tanh.mlir
reference: gelu_tanh
tolerance: {rtol: 2e-6, atol: 2e-6}
params: {n: 300, c: 0.7978845608, kk: 0.044715}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: c, type: f32}
  - {name: kk, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], c: [0, 2], kk: [0, 1], x: [-1e12, 1e12]}
inputs:
  - {name: ragged-blocks, data: {x: {uniform: [-5, 5]}}}
  - name: other-coefficients
    params: {n: 384, c: 0.85, kk: 0.03}
    data: {x: {uniform: [-2, 2]}}
