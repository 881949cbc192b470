version: 1
kernel: kv_context.mlir
reference: kv_context
tolerance: {rtol: 1e-5, atol: 1e-6, backward: 2e-6}
params: {heads: 3, seq: 70, d: 39}
args:
  - {name: p, type: f32, shape: [heads, seq]}
  - {name: v, type: i8, shape: [heads, seq, d]}
  - {name: v_scale, type: f32, shape: [heads, seq]}
  - {name: o, type: f32, shape: [heads, d], role: out}
  - {name: heads, type: i32}
  - {name: seq, type: i32}
  - {name: d, type: i32}
grid: ["cdiv(d, 32)", heads]
domain: {heads: [1, 128], seq: [1, 32768], d: [1, 511], largest: 1e15}
inputs:
  - name: ragged-blocks
    data:
      p: {uniform: [0, 0.1]}
      v: {uniform: [-128, 127]}
      v_scale: {uniform: [0.002, 0.01]}
  - name: full-tiles
    params: {heads: 4, seq: 16, d: 32}
    data:
      p: {uniform: [0, 0.1]}
      v: {uniform: [-128, 127]}
      v_scale: {uniform: [0.002, 0.01]}
