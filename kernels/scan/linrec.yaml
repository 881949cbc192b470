version: 1
kernel: linrec.mlir
reference: linrec
tolerance: {rtol: 4e-6, atol: 4e-6, backward: 2e-6}
params: {b: 6, l: 75}
args:
  - {name: a, type: f32, shape: [b, l]}
  - {name: x, type: f32, shape: [b, l]}
  - {name: h, type: f32, shape: [b, l], role: out}
  - {name: b, type: i32}
  - {name: l, type: i32}
grid: ["cdiv(b, 4)"]
domain: {b: [1, 32768], l: [1, 32768], a: [-1, 1], x: [-1e33, 1e33]}
inputs:
  - {name: ragged-long-memory, data: {a: {uniform: [0.85, 1]}, x: {uniform: [0, 1]}}}
  - {name: changing-signs, params: {b: 9, l: 64}, data: {x: {uniform: [-1, 1]}}}
