version: 1
kernel: max_pool.mlir
reference: max_pool
tolerance: exact
pins: [nan]
params: {h: 20, w: 59, k: 3}
args:
  - {name: x, type: f16, shape: [h, w]}
  - {name: out, type: f16, shape: [h / k, w / k], role: out}
  - {name: h, type: i32}
  - {name: w, type: i32}
  - {name: k, type: i32}
grid: ["cdiv(h / k, 4)", "cdiv(w / k, 16)"]
domain: {h: [1, 32768], w: [1, 32768], k: [1, "min(h, w)"]}
inputs:
  - {name: ragged-with-leftovers}
  - name: negatives-and-nans
    params: {h: 24, w: 38, k: 2}
    data: {x: {uniform: [-8, -1], set: {0: .nan, 1: .nan, w: .nan, w + 1: .nan, -1: .nan}}}
