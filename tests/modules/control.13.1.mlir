// Branches, loops and each way out of them.
!i = tile<i32>
cuda_tile.module @control {
  entry @branches(%c: tile<i1>, %n: !i) optimization_hints=<sm_100 = {num_cta_in_cga = 2}, sm_90 = {occupancy = 4}> {
    %x, %y, %z = get_tile_block_id : !i
    %grid:3 = get_num_tile_blocks : !i
    if %c {
      return
    }
    if %c {
    } else {
      assert %c, "a \"quoted\" caf\C3\A9\n" : tile<i1>
    }
    %t = make_token : token
    %r:2 = if %c -> (!i, token) {
      yield %x, %t : !i, token
    } else {
      yield %grid#2, %t : !i, token
    }
    %plain = print_tko "100%%\n" -> token
    %shown = print_tko "%d and %5d\n", %r#0, %n : !i, !i -> token
  }
  entry @"loops, quoted"(%c: tile<i1>, %n: !i) {
    %one = constant <i32: 1> : !i
    for %i in (%one to %n, step %one) : !i {
      if %c {
        continue
      }
    }
    %sum, %flag = for %i in (%one to %n, step %one) : !i iter_values(%s = %one, %f = %c) -> (!i, tile<i1>) {
      %next = addi %s, %i : !i
      continue %next, %f : !i, tile<i1>
    }
    loop {
      if %c {
        break
      }
    }
    loop iter_values(%k = %n) : !i {
      break
    }
    %found = loop : !i {
      break %n : !i
    }
    %last = loop iter_values(%k = %n, %f = %flag) : !i, tile<i1> -> !i {
      if %f {
        break %k : !i
      }
      continue %sum, %c : !i, tile<i1>
    }
  }
}
