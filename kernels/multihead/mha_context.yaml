version: 1
kernel: mha_context.mlir
reference: mha_context
tolerance: {rtol: 1e-5, atol: 1e-5, backward: 2e-6}
params: {heads: 3, n: 37, dk: 35, dmodel: heads * dk}
args:
  - {name: p, type: f32, shape: [heads, n, n]}
  - {name: v, type: f32, shape: [n, dmodel]}
  - {name: o, type: f32, shape: [n, dmodel], role: out}
  - {name: n, type: i32}
  - {name: dmodel, type: i32}
  - {name: dk, type: i32}
grid: ["cdiv(n, 32)", "cdiv(dk, 32)", heads]
domain: {heads: [1, 128], n: [1, 4095], dk: [1, 4095], largest: 1e16}
inputs:
  - {name: ragged-blocks}
  - {name: full-tiles, params: {heads: 2, n: 16, dk: 32}}
