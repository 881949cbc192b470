# The normal equations, then Gauss-Jordan. They square the condition number of x, and the
# reference's QR does not, so nearly dependent columns are outside the domain.
version: 1
reference: least_squares
tolerance: {rtol: 1e-13, atol: 1e-14, backward: 5e-10}
params: {n: 41, f: 10, w: 13, min_sine: 1e-3}
args:
  - {name: x, type: f64, shape: [n, f]}
  - {name: y, type: f64, shape: [n]}
  - {name: beta, type: f64, shape: [f], role: out}
  - {name: a, type: f64, shape: [f, w], role: scratch}
  - {name: steps, type: i32, shape: [f]}
launches:
  - {kernel: ols_gram.mlir, args: [x, y, a, n, f, w], grid: [f, "cdiv(w, 8)"]}
  - repeat: f
    counter: k
    launches:
      - {kernel: ols_elim.mlir, args: [a, steps + k, f, w], grid: [1]}
  - {kernel: ols_beta.mlir, args: [a, beta, f, w], grid: ["cdiv(f, 8)"]}
domain:
  n: [1, 32768]
  f: [1, 15]
  w: [2, 16]
  steps: {range: [0, f - 1], fixed: {formula: i0}}
  largest: 1e150
  require: ["w > f", "n >= f"]
inputs:
  - {name: ragged-with-spare-columns}
  - {name: no-spare-column, params: {n: 20, f: 4, w: 5}}
waivers:
  - mutant: least_squares/select-forced/b94bb7
    reason: >-
      It changes only the spare columns after f. Elimination mixes rows, never columns, and beta is
      column f. The case ols_gram kills it.
