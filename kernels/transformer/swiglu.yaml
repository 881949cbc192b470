# A gated feed-forward layer. attn_context is a plain product of f32 matrices.
version: 1
reference: swiglu
tolerance: {rtol: 1e-5, atol: 2e-5, backward: 2e-6}
params: {m: 35, d: 19, f: 37}
args:
  - {name: x, type: f32, shape: [m, d]}
  - {name: w_gate, type: f32, shape: [d, f]}
  - {name: w_up, type: f32, shape: [d, f]}
  - {name: w_down, type: f32, shape: [f, d]}
  - {name: out, type: f32, shape: [m, d], role: out}
  - {name: gate, type: f32, shape: [m, f], role: scratch}
  - {name: up, type: f32, shape: [m, f], role: scratch}
  - {name: hidden, type: f32, shape: [m, f], role: scratch}
launches:
  - kernel: &product ../attention/attn_context.mlir
    args: [x, w_gate, gate, m, d, f]
    grid: &wide ["cdiv(m, 32)", "cdiv(f, 32)"]
  - {kernel: *product, args: [x, w_up, up, m, d, f], grid: *wide}
  - {kernel: swiglu_act.mlir, args: [gate, up, hidden, m * f], grid: ["cdiv(m * f, 128)"]}
  - {kernel: *product, args: [hidden, w_down, out, m, f, d], grid: ["cdiv(m, 32)", "cdiv(d, 32)"]}
domain: {m: [1, 32768], d: [1, 32768], f: [1, 32768], largest: 1e4}
inputs:
  - {name: narrowing, params: {m: 5, d: 37, f: 7}}
  - {name: ragged-blocks}
