# An e4m3 matrix product with a scale for each row. Tensor cores may sum fp8 in fewer bits than f32.
version: 1
kernel: fp8_matmul.tileirbc  # from attention.py
abi: cutile
reference: {python: "refs.py:fp8_matmul"}
tolerance: {rtol: 1e-3, atol: 1e-2}
params: {m: 45, n: 35, k: 70}
args:
  - {name: a, type: f8E4M3FN, shape: [m, k]}
  - {name: b, type: f8E4M3FN, shape: [n, k]}
  - {name: scales, type: f32, shape: [m]}
  - {name: c, type: f32, shape: [m, n], role: out}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain:
  m: [1, 1024]
  n: [1, 1024]
  k: [1, 128]
  a: [-1, 1]
  b: [-1, 1]
  scales: [0, 2]
inputs:
  - {name: ragged}
  - {name: whole-tiles, params: {m: 32, n: 64, k: 32}}
