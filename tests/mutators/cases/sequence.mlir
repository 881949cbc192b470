// @stash doubles x into `middle`, and keeps x itself in a global. @finish adds the two.
!int = tile<i32>
!pointer = tile<ptr<i32>>

cuda_tile.module @m {
  global @kept <i32: [0]> : tile<1xi32>

  entry @stash(%x: !pointer, %middle: !pointer) {
    %kept = get_global @kept : !pointer
    %v, %t0 = load_ptr_tko weak %x : !pointer -> !int, token
    %twice = addi %v, %v : !int
    %t1 = store_ptr_tko weak %middle, %twice : !pointer, !int -> token
    %t2 = store_ptr_tko weak %kept, %v : !pointer, !int -> token
    return
  }

  entry @finish(%middle: !pointer, %out: !pointer) {
    %kept = get_global @kept : !pointer
    %twice, %t0 = load_ptr_tko weak %middle : !pointer -> !int, token
    %once, %t1 = load_ptr_tko weak %kept : !pointer -> !int, token
    %thrice = addi %twice, %once : !int
    %t2 = store_ptr_tko weak %out, %thrice : !pointer, !int -> token
    return
  }
}
