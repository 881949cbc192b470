version: 1
kernel: seg_scan.mlir
reference: seg_scan
tolerance:
  rtol: 3e-6
  atol: 5e-6
  backward: 2e-6
  # Each sum is rounded with its own element in it, which is then taken out.
  least-atol: 2e-7 * values
params: {n: 150}
args:
  - {name: values, type: f32, shape: [n]}
  - {name: flags, type: i32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000], values: [-1e28, 1e28]}
inputs:
  - name: short-segments
    data: {values: {uniform: [-1, 3]}, flags: {choice: [0, 0, 0, 0, 0, 1, -1, 65536], set: {0: 1}}}
  - name: segment-over-three-tiles
    params: {n: 256}
    data: {values: {uniform: [0, 1]}, flags: {constant: 0, set: {0: 1, 40: 1, 192: 1}}}
