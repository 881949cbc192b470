version: 1
kernel: grpo_row.mlir
reference: grpo_row
tolerance:
  rtol: 3e-6
  atol: 5e-7
  backward: 2e-6
  # The penalty, exp(x) - x - 1, has the rounding error of 1.
  least-atol: 2e-7 * beta
params: {rows: 7, s: 45, clip: 0.2, beta: 0.04}
args:
  - {name: log_pi, type: f32, shape: [rows, s]}
  - {name: log_pi_old, type: f32, shape: [rows, s]}
  - {name: log_ref, type: f32, shape: [rows, s]}
  - {name: adv, type: f32, shape: [rows]}
  - {name: out, type: f32, shape: [rows], role: out}
  - {name: s, type: i32}
  - {name: clip, type: f32}
  - {name: beta, type: f32}
grid: [rows]
domain:
  rows: [1, 0x1000000]
  s: [1, 64]
  clip: [0, 1]
  beta: [0, 10]
  log_pi: &logs [-40, 0]
  log_pi_old: *logs
  log_ref: *logs
  adv: [-1e6, 1e6]
inputs:
  - name: clipped-on-both-sides
    data: &drifted
      log_pi: &near {uniform: [-2, 0]}
      log_pi_old: *near
      log_ref: *near
      adv: {uniform: [-2, 2]}
  - {name: full-rows-and-a-heavy-penalty, params: {s: 64, clip: 0.4, beta: 0.5}, data: *drifted}
