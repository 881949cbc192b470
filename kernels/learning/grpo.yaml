# The advantage of each answer within its group, the loss of each answer, and their mean.
version: 1
reference: grpo
tolerance:
  rtol: 3e-6
  atol: 3e-7
  backward: 2e-6
  # The penalty, exp(x) - x - 1, has the rounding error of 1.
  least-atol: 2e-7 * beta
params: {b: 3, g: 5, s: 45, eps: 1e-4, clip: 0.2, beta: 0.04}
args:
  - {name: rewards, type: f32, shape: [b, g]}
  - {name: log_pi, type: f32, shape: [b, g, s]}
  - {name: log_pi_old, type: f32, shape: [b, g, s]}
  - {name: log_ref, type: f32, shape: [b, g, s]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: adv, type: f32, shape: [b, g], role: scratch}
  - {name: losses, type: f32, shape: [b, g], role: scratch}
launches:
  - {kernel: grpo_adv.mlir, args: [rewards, adv, b, g, eps], grid: ["cdiv(b, 4)"]}
  - kernel: grpo_row.mlir
    args: [log_pi, log_pi_old, log_ref, adv, losses, s, clip, beta]
    grid: [b * g]
  - {kernel: ../reduction/mean.mlir, args: [losses, out, b * g], grid: [1]}
domain:
  b: [1, 0x100000]
  g: [1, 16]
  s: [1, 64]
  eps: [1e-12, 1]
  clip: [0, 1]
  beta: [0, 10]
  rewards: [-1e15, 1e15]
  log_pi: &logs [-40, 0]
  log_pi_old: *logs
  log_ref: *logs
inputs:
  - name: clipped-on-both-sides
    data: &drifted
      rewards: {uniform: [-1, 3]}
      log_pi: &near {uniform: [-2, 0]}
      log_pi_old: *near
      log_ref: *near
  - name: many-full-groups
    params: {b: 18, g: 16, s: 3, eps: 0.1, clip: 0.4, beta: 0.5}
    data: *drifted
  - {name: one-pair, params: {b: 1, g: 2, s: 2}, data: *drifted}
  - name: nearly-alike
    params: {b: 2, g: 3, s: 1, eps: 1e-12}
    data:
      rewards: {values: [[1000, 1000.125, 1000.5], [1000.1, 1000.2, 1000.4]]}
      log_pi: &same {constant: -1}
      log_pi_old: *same
      log_ref: *same
