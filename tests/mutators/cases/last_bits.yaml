version: 1
name: fixture_last_bits
kernel: last_bits.mlir
tolerance: exact
pins: [nan, subnormal]
args:
  - {name: a, type: f32, shape: [8]}
  - {name: b, type: f32, shape: [8]}
  - {name: out, type: f32, shape: [5, 8], role: out}
grid: [1]
inputs:
  - name: mixed
    data:
      a: {values: [0.1, 5, .nan, 1e-40, -2.7, 1.0007, 10, 3]}
      b: {values: [0.7, 3, 2, 1e-40, 1.3, 7, 3, 3]}
    expect:
      out:
        values: [
          [0.8, 8, .nan, 1.99999e-40, -1.4000001, 8.0007, 13, 6],
          [0.099975586, 5, .nan, 0, -2.6992188, 1.0009766, 10, 3],
          [0.14285715, 1.6666666, .nan, 1, -2.0769231, 0.14295714, 3.3333333, 1],
          [0.8, 3, 2, 1e-40, -1.4000001, 8.0007, 3, 3],
          [0.7, 5, 2, 1e-40, 1.3, 7, 10, 3]]
