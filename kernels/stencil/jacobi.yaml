version: 1
kernel: jacobi.mlir
reference: jacobi
tolerance: {rtol: 1e-6, atol: 5e-7, backward: 2e-6}
params: {h: 19, w: 37}
args:
  - {name: x, type: f32, shape: [h, w]}
  - {name: out, type: f32, shape: [h, w], role: out}
  - {name: h, type: i32}
  - {name: w, type: i32}
grid: ["cdiv(h, 16)", "cdiv(w, 16)"]
domain: {h: [1, 32768], w: [1, 32768], largest: 8e37}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {h: 48, w: 16}}
