# Not exact: the kernel fuses each product with its sum, and the reference does not.
version: 1
kernel: ols_gram.mlir
reference: ols_gram
tolerance: {rtol: 1e-14, atol: 1e-14, backward: 4e-15}
params: {n: 23, f: 10, w: 13}
args:
  - {name: x, type: f64, shape: [n, f]}
  - {name: y, type: f64, shape: [n]}
  - {name: a, type: f64, shape: [f, w], role: out}
  - {name: n, type: i32}
  - {name: f, type: i32}
  - {name: w, type: i32}
grid: [f, "cdiv(w, 8)"]
domain: {n: [0, 32768], f: [1, 4096], w: [2, 8192], largest: 1e150, require: ["w > f"]}
inputs:
  - {name: ragged-with-spare-columns}
  - {name: target-ends-the-tile, params: {n: 9, f: 7, w: 8}}
