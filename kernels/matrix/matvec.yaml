version: 1
kernel: matvec.mlir
reference: matvec
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {m: 19, n: 75}
args:
  - {name: a, type: f32, shape: [m, n]}
  - {name: x, type: f32, shape: [n]}
  - {name: y, type: f32, shape: [m], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(m, 8)"]
domain: {m: [1, 32768], n: [1, 32768], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {m: 40, n: 32}}
