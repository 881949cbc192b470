version: 1
kernel: dpo_loss.mlir
reference: dpo_loss
tolerance: {rtol: 2e-6, atol: 2e-7}
params: {n: 77, beta: 0.1}
args:
  - {name: pc, type: f32, shape: [n]}
  - {name: pr, type: f32, shape: [n]}
  - {name: rc, type: f32, shape: [n]}
  - {name: rr, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
  - {name: beta, type: f32}
grid: [1]
domain: {n: [1, 128], beta: [0, 10], pc: &logs [-1e6, 0], pr: *logs, rc: *logs, rr: *logs}
inputs:
  - name: ragged
    data: {pc: &short {uniform: [-20, 0]}, pr: *short, rc: *short, rr: *short}
  - name: margins-that-overflow-exp
    params: {n: 128, beta: 0.5}
    data: {pc: &long {uniform: [-400, 0]}, pr: *long, rc: *long, rr: *long}
  - name: policy-far-from-the-reference
    params: {n: 3, beta: 1}
    data:
      pc: &far {uniform: [-500002, -500000]}
      pr: *far
      rc: &near {uniform: [-2, 0]}
      rr: *near
