version: 1
name: fixture_matmul
kernel: matmul.mlir
tolerance: exact
params: {m: 20, k: 35, n: 18, lda: k + 3}
args:
  - {name: a, type: f16, shape: [m, k], strides: [lda, 1]}
  - {name: b, type: f16, shape: [k, n]}
  - {name: c, type: f32, shape: [m, n], role: out}
  - {name: m, type: i32}
  - {name: k, type: i32}
  - {name: n, type: i32}
  - {name: lda, type: i32}
# fires: grid-axis-short, grid-axis-ignored
grid: ["cdiv(m, 16)", "cdiv(n, 16)"]
inputs:
  - name: ragged
    data: {a: {formula: "i0 + i1"}, b: {formula: "i1 + 1"}}
    expect: {c: {formula: "(i1 + 1) * (k * i0 + k * (k - 1) / 2)"}}
