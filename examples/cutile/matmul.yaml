# An f16 matrix product, summed in f32.
version: 1
kernel: matmul.13.3.tileirbc  # from kernels.py
abi: cutile
reference: {python: "refs.py:matmul"}
tolerance: {rtol: 1e-3, atol: 1e-4}
params: {m: 45, n: 70, k: 37}
args:
  - {name: a, type: f16, shape: [m, k]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f16, shape: [m, n], role: out}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain:
  m: [1, 1024]
  n: [1, 1024]
  k: [1, 256]
  a: [-1, 1]
  b: [-1, 1]
inputs:
  - {name: ragged}
  - {name: whole-tiles, params: {m: 64, n: 32, k: 32}}
  - {name: one-element, params: {m: 1, n: 1, k: 1}}
