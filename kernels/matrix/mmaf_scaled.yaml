# The inputs keep every partial sum a whole number below 2^24, which is exact in any order.
version: 1
kernel: mmaf_scaled.mlir
reference: mmaf_scaled
tolerance: {rtol: 1e-5, atol: 1e-3, backward: 2e-6}
params: {m: 19, k: 128, n: 37, v: 32, runs: k / v}
args:
  - {name: a, type: f8E4M3FN, shape: [m, k]}
  - {name: b, type: f8E4M3FN, shape: [k, n]}
  - {name: sa, type: f8E8M0FNU, shape: [m, runs]}
  - {name: sb, type: f8E8M0FNU, shape: [runs, n]}
  - {name: out, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
  - {name: runs, type: i32}
grid: ["cdiv(m, 16)", "cdiv(n, 32)"]
domain:
  m: [1, 32768]
  k: {range: [64, 32768], step: 64}
  n: [1, 32768]
  v: [32, 32]
  sa: [0x1p-40, 0x1p40]
  sb: [0x1p-40, 0x1p40]
inputs:
  - name: ragged-blocks
    data: &whole
      a: {uniform: [-8, 8], step: 1}
      b: {uniform: [-8, 8], step: 1}
      sa: {choice: [1, 2, 4, 8]}
      sb: {choice: [1, 2, 4, 8]}
  - {name: wide-full-tiles, params: {m: 32, k: 192, n: 96}, data: *whole}
