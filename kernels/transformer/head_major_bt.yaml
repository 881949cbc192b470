version: 1
kernel: head_major_bt.mlir
reference: head_major_bt
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {count: 3, s: 19, din: 37, hd: 11}
args:
  - {name: x, type: f32, shape: [s, din]}
  - {name: w, type: f32, shape: [count * hd, din]}
  - {name: out, type: f32, shape: [count, s, hd], role: out}
  - {name: s, type: i32}
  - {name: din, type: i32}
  - {name: hd, type: i32}
grid: ["cdiv(s, 16)", "cdiv(hd, 8)", count]
domain: {count: [1, 128], s: [1, 32768], din: [1, 32768], hd: [1, 256], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: wide-full-tiles, params: {count: 2, s: 16, din: 16, hd: 24}}
