version: 1
kernel: scalar_wide.mlir
reference: scalar_wide
tolerance: exact
params: {n: 300, a: 0.1, k: 0x123456789abcdef}
args:
  - {name: xf, type: f64, shape: [n]}
  - {name: xi, type: i64, shape: [n]}
  - {name: out_f, type: f64, shape: [n], role: out}
  - {name: out_i, type: i64, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: a, type: f64}
  - {name: k, type: i64}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - name: wrapping
    params: {n: 128, a: -1e100, k: -0x7000000000000001}
    data: {xi: {bits: random}}
  - {name: ragged-blocks}
