version: 1
kernel: ols_elim.mlir
reference: ols_elim
tolerance: {rtol: 1e-14, atol: 1e-14}
params: {f: 9, w: 11}
args:
  - {name: a, type: f64, shape: [f, w], role: inout}
  - {name: step, type: i32, shape: [1]}
  - {name: f, type: i32}
  - {name: w, type: i32}
grid: [1]
domain: {f: [1, 15], w: [2, 16], step: [0, f - 1], require: ["w > f"]}
inputs:
  - {name: ragged, data: {a: &pivots {magnitude: [0.5, 2]}, step: {constant: 3}}}
  - {name: last-step, data: {a: *pivots, step: {constant: f - 1}}}
  - {name: full-rows, params: {f: 15, w: 16}, data: {a: *pivots, step: {constant: 0}}}
