version: 1
kernel: xattn_context.mlir
reference: xattn_context
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {heads: 2, m: 37, n: 70, dk: 35, dmodel: heads * dk}
args:
  - {name: p, type: f32, shape: [heads, m, n]}
  - {name: v, type: f16, shape: [n, dmodel]}
  - {name: o, type: f32, shape: [m, dmodel], role: out}
  - {name: heads, type: i32}
  - {name: m, type: i32}
  - {name: n, type: i32}
  - {name: dk, type: i32}
grid: ["cdiv(m, 32)", "cdiv(dk, 32)", heads]
domain: {heads: [1, 128], m: [1, 4095], n: [1, 4095], dk: [1, 4095], largest: 1e30}
inputs:
  - {name: ragged-blocks, data: {p: {uniform: [0, 0.5]}}}
  - {name: full-tiles, params: {heads: 3, m: 32, n: 16, dk: 32}}
