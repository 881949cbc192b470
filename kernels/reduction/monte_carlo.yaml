version: 1
kernel: monte_carlo.mlir
reference: monte_carlo
tolerance: {rtol: 2e-6, atol: 1e-7, backward: 2e-6}
params: {n: 300, span: 2.5, scale: span / n}
args:
  - {name: y, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: inout}
  - {name: n, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [1, 0x40000000], span: [-1e6, 1e6], y: [-1e28, 1e28], out: {fixed: {constant: 0}}}
inputs:
  - {name: ragged-blocks, data: {y: {uniform: [-1, 3]}}}
  - name: backwards-over-whole-tiles
    params: {n: 384, span: -0.75}
    data: {y: {uniform: [0, 9]}}
