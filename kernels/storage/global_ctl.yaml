version: 1
kernel: global_ctl.mlir
reference: global_ctl
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: f32, shape: [n]}
  - {name: b, type: f32, shape: [n]}
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ragged-blocks}
  - name: the-same-tables
    params: {n: 32}
    data: {a: {formula: "0.5 * index + 1"}, b: {formula: "-index * index - 0.25"}}
