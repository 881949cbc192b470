// Adds 2 to the 64 elements of out from each index on, and 1 more for the last. Only the assertion,
// inside an `if`, a `loop` and a `for`, keeps a wild index from being used after each of them.
!lanes = tile<64xi32>
!pointers = tile<64xptr<i32>>

cuda_tile.module @m {
  entry @nested(%indices: tile<ptr<i64>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %zero = constant <i32: 0> : tile<i32>
    %one = constant <i32: 1> : tile<i32>
    %ones = constant <i32: 1> : !lanes
    %limits = constant <i64: 64> : tile<64xi64>
    %lane = iota : tile<64xi64>
    %out1 = reshape %out : tile<ptr<i32>> -> tile<1xptr<i32>>
    %outs = broadcast %out1 : tile<1xptr<i32>> -> !pointers
    %last = for %i in (%zero to %n, step %one) : tile<i32> iter_values(%before = %outs) -> (!pointers) {
      %from = offset %indices, %i : tile<ptr<i64>>, tile<i32> -> tile<ptr<i64>>
      %index, %t0 = load_ptr_tko weak %from : tile<ptr<i64>> -> tile<i64>, token
      %index1 = reshape %index : tile<i64> -> tile<1xi64>
      %starts = broadcast %index1 : tile<1xi64> -> tile<64xi64>
      %at = addi %starts, %lane : tile<64xi64>
      %to = offset %outs, %at : !pointers, tile<64xi64> -> !pointers
      %rounds = loop iter_values(%round = %zero) : tile<i32> -> tile<i32> {
        %is_first = cmpi equal %round, %zero, signed : tile<i32> -> tile<i1>
        %next = if %is_first -> (tile<i32>) {
          %fits = cmpi less_than %at, %limits, signed : tile<64xi64> -> tile<64xi1>
          assert %fits, "the index fits" : tile<64xi1>
          yield %one : tile<i32>
        } else {
          break %round : tile<i32>
        }
        %a, %t1 = atomic_rmw_tko relaxed device %to, add, %ones : !pointers, !lanes -> !lanes, token
        continue %next : tile<i32>
      }
      %b, %t2 = atomic_rmw_tko relaxed device %to, add, %ones : !pointers, !lanes -> !lanes, token
      continue %to : !pointers
    }
    %c, %t3 = atomic_rmw_tko relaxed device %last, add, %ones : !pointers, !lanes -> !lanes, token
    return
  }
}
