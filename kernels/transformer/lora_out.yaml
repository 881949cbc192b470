version: 1
kernel: lora_out.mlir
reference: lora_out
tolerance: {rtol: 1e-5, atol: 5e-6, backward: 2e-6}
params: {m: 19, r: 21, n: 37, scale: 0.75}
args:
  - {name: base, type: f32, shape: [m, n]}
  - {name: h, type: f32, shape: [m, r]}
  - {name: b, type: f32, shape: [n, r]}
  - {name: out, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: r, type: i32}
  - {name: n, type: i32}
  - {name: scale, type: f32}
grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
domain: {m: [1, 32768], r: [1, 32768], n: [1, 32768], largest: 1e11}
inputs:
  - {name: ragged-blocks}
  - {name: tall-full-tiles, params: {m: 32, r: 8, n: 16, scale: 2}}
