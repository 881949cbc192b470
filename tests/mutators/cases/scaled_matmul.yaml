version: 1
name: fixture_scaled_matmul
kernel: scaled_matmul.mlir
tolerance: exact
args:
  - {name: a, type: f8E4M3FN, shape: [16, 32]}
  - {name: b, type: f8E4M3FN, shape: [32, 16]}
  - {name: c, type: f32, shape: [16, 16], role: out}
grid: [1]
inputs:
  - name: outer-product
    data: {a: {formula: "i0 - 8"}, b: {formula: "i1"}}
    expect: {c: {formula: "2 * 4 * 32 * (i0 - 8) * i1"}}
