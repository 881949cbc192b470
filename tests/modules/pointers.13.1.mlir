// Memory through pointers: globals, each ordering and scope, and each atomic mode.
!p = tile<ptr<i32>>
!i = tile<i32>
cuda_tile.module @pointers {
  global @table alignment = 128 <i32: [1, 2, 3, 4]> : tile<4xi32>
  global @ones <f32: 1.0> : tile<8xf32>
  entry @accesses(%n: !i, %mask: tile<i1>) {
    %base = get_global @table : !p
    %p = offset %base, %n : !p, !i -> !p
    %t = make_token : token
    %a, %ta = load_ptr_tko weak %p : !p -> !i, token
    %b, %tb = load_ptr_tko relaxed tl_blk %p, %mask token=%t : !p, tile<i1> -> !i, token
    %c, %tc = load_ptr_tko acquire device %p, %mask, %n optimization_hints=<sm_90 = {latency = 3}>
        : !p, tile<i1>, !i -> !i, token
    %all = join_tokens %ta, %tb, %tc : token
    %s0 = store_ptr_tko weak %p, %a : !p, !i -> token
    %s1 = store_ptr_tko release sys %p, %b, %mask token=%all
        optimization_hints=<sm_90 = {latency = 10}> : !p, !i, tile<i1> -> token
  }
  entry @atomics(%p: !p, %n: !i, %mask: tile<i1>, %q: tile<ptr<f16>>, %x: tile<f16>) {
    %t = make_token : token
    %cas0:2 = atomic_cas_tko relaxed device %p, %n, %n : !p, !i -> !i, token
    %cas1:2 = atomic_cas_tko acq_rel sys %p, %n, %cas0#0, %mask token=%t : !p, !i, tile<i1> -> !i, token
    %and:2 = atomic_rmw_tko relaxed tl_blk %p, and, %n : !p, !i -> !i, token
    %or:2 = atomic_rmw_tko acquire device %p, or, %n, %mask : !p, !i, tile<i1> -> !i, token
    %xor:2 = atomic_rmw_tko release device %p, xor, %n token=%t : !p, !i -> !i, token
    %add:2 = atomic_rmw_tko acq_rel sys %p, add, %n : !p, !i -> !i, token
    %addf:2 = atomic_rmw_tko relaxed device %q, addf, %x : tile<ptr<f16>>, tile<f16> -> tile<f16>, token
    %max:2 = atomic_rmw_tko relaxed device %p, max, %n : !p, !i -> !i, token
    %min:2 = atomic_rmw_tko relaxed device %p, min, %n : !p, !i -> !i, token
    %umax:2 = atomic_rmw_tko relaxed device %p, umax, %n : !p, !i -> !i, token
    %umin:2 = atomic_rmw_tko relaxed device %p, umin, %n : !p, !i -> !i, token
    %xchg:2 = atomic_rmw_tko relaxed device %p, xchg, %n : !p, !i -> !i, token
  }
}
