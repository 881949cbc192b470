// out = 10 * @tens[0] + @units[0], by way of two allocations. It is stored only over a zero.
!int = tile<i32>
!pointer = tile<ptr<i32>>

cuda_tile.module @m {
  // fires: global-initializer-reversed
  global @tens <i32: [4, 5]> : tile<2xi32>
  global @units <i32: [2, 3]> : tile<2xi32>

  entry @storage(%out: !pointer) {
    // fires: global-symbol-swapped
    %tens = get_global @tens : !pointer
    %units = get_global @units : !pointer
    %first = alloca num_elem = 1, alignment = 16 : !pointer
    // fires: alloca-aliased
    %second = alloca num_elem = 1, alignment = 16 : !pointer
    %high, %t0 = load_ptr_tko weak %tens : !pointer -> !int, token
    %low, %t1 = load_ptr_tko weak %units : !pointer -> !int, token
    %t2 = store_ptr_tko weak %first, %high : !pointer, !int -> token
    %t3 = store_ptr_tko weak %second, %low token=%t2 : !pointer, !int -> token
    // fires: token-edge-cut
    %high_again, %t4 = load_ptr_tko weak %first token=%t3 : !pointer -> !int, token
    %low_again, %t5 = load_ptr_tko weak %second token=%t3 : !pointer -> !int, token
    %c0 = constant <i32: 0> : !int
    %c10 = constant <i32: 10> : !int
    %scaled = muli %high_again, %c10 : !int
    %number = addi %scaled, %low_again : !int
    // fires: cas-compare-ignored
    %old, %t6 = atomic_cas_tko relaxed device %out, %c0, %number : !pointer, !int -> !int, token
    return
  }
}
