version: 1
kernel: trig_sweep.mlir
reference: trig_sweep
tolerance: {rtol: 2e-14, atol: 1e-15}
params: {n: 200}
args:
  - {name: x, type: f64, shape: [n]}
  - {name: y, type: f64, shape: [n]}
  - {name: z, type: f64, shape: [n]}
  - {name: out, type: f64, shape: [7, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x10000000], x: [-700, 700]}
inputs:
  - name: ragged-every-quadrant
    data: {x: {uniform: [-7, 7]}, y: {uniform: [-3, 3]}, z: {magnitude: [0.25, 4]}}
  - name: on-the-axes
    params: {n: 4}
    data: {x: {values: [0, 0, 2, -2]}, y: {values: [1, -1, 0, 0]}, z: {values: [1, -1, 2, 0.75]}}
