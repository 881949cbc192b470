version: 1
kernel: rgb_gray.mlir
reference: rgb_gray
tolerance: {rtol: 1e-6, atol: 1e-30}
params: {n: 300, wr: 0.299, wg: 0.587, wb: 0.114}
args:
  - {name: x, type: f32, shape: [n, 3]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: wr, type: f32}
  - {name: wg, type: f32}
  - {name: wb, type: f32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000], x: [0, 65535], wr: [0, 1], wg: [0, 1], wb: [0, 1]}
inputs:
  - {name: ragged-bt601, data: {x: {uniform: [0, 255]}}}
  - name: bt709
    params: {n: 100, wr: 0.2126, wg: 0.7152, wb: 0.0722}
    data: {x: {uniform: [0, 1]}}
