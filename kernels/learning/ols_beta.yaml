version: 1
kernel: ols_beta.mlir
reference: ols_beta
tolerance: exact
params: {f: 19, w: 22}
args:
  - {name: a, type: f64, shape: [f, w]}
  - {name: beta, type: f64, shape: [f], role: out}
  - {name: f, type: i32}
  - {name: w, type: i32}
grid: ["cdiv(f, 8)"]
domain: {f: [1, 4096], w: [2, 8192], require: ["w > f"]}
inputs:
  - {name: ragged-with-spare-columns}
  - {name: last-column-of-a-full-tile, params: {f: 8, w: 9}}
