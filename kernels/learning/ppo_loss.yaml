version: 1
kernel: ppo_loss.mlir
reference: ppo_loss
tolerance: {rtol: 3e-6, atol: 1e-7}
params: {n: 150, eps: 0.2}
args:
  - {name: log_new, type: f32, shape: [n]}
  - {name: log_old, type: f32, shape: [n]}
  - {name: adv, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
  - {name: eps, type: f32}
grid: [1]
domain: {n: [1, 0x1000000], eps: [0, 1], log_new: [-40, 0], log_old: [-40, 0], adv: [-1e6, 1e6]}
inputs:
  - name: clipped-on-both-sides
    data: &drifted {log_new: &near {uniform: [-2, 0]}, log_old: *near, adv: {normal: [0, 1]}}
  - {name: full-tile-and-a-wide-clip, params: {n: 64, eps: 0.5}, data: *drifted}
