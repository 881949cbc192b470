version: 1
kernel: merge.mlir
reference: merge
tolerance: exact
pins: [signed-zero]
params: {m: 75, n: 41}
args:
  - {name: a, type: f32, shape: [m]}
  - {name: b, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [m + n], role: out}
  - {name: m, type: i32}
  - {name: n, type: i32}
grid: ["cdiv(max(m, n), 32)"]
domain:
  m: [0, 0x20000000]
  n: [0, 0x20000000]
  a: {range: [-3.4e38, 3.4e38], sorted: ascending}
  b: {range: [-3.4e38, 3.4e38], sorted: ascending}
inputs:
  - name: ragged-interleaved
    data: {a: {uniform: [-4, 4], sorted: ascending}, b: {uniform: [-4, 4], sorted: ascending}}
  - name: many-ties
    params: {m: 37, n: 70}
    data:
      a: {uniform: [-3, 3], step: 1, sorted: ascending}
      b: {uniform: [-3, 3], step: 1, sorted: ascending}
  - name: zeros-show-who-wins-a-tie
    params: {m: 2, n: 3}
    data: {a: {values: [0.0, 1]}, b: {values: [-1, -0.0, -0.0]}}
  - {name: one-run-empty, params: {m: 0, n: 5}, data: {b: {uniform: [-4, 4], sorted: ascending}}}
