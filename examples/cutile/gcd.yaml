# Greatest common divisors: a loop whose trips depend on the data.
version: 1
kernel: gcd.tileirbc  # from elementwise.py
abi: cutile
reference: {python: "refs.py:gcd"}
tolerance: exact
params: {n: 77}
args:
  - {name: a, type: i32, shape: [n]}
  - {name: b, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
grid: ["cdiv(n, 32)"]
domain:
  n: [1, 1000000]
  a: [0, 2147483647]
  b: [0, 2147483647]
inputs:
  - {name: ragged}
  - {name: small, params: {n: 64}, data: {a: {uniform: [0, 24]}, b: {uniform: [0, 24]}}}
