// Prints the sum of the squares from `low` up to `high`, and how many halvings take that to zero.
// It prints nothing if `high` is 100.
cuda_tile.module @m {
  entry @control(%low: tile<i32>, %high: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c100 = constant <i32: 100> : tile<i32>
    %is_ordered = cmpi less_than_or_equal %low, %high, signed : tile<i32> -> tile<i1>
    // fires: assert-inverted
    assert %is_ordered, "low is above high" : tile<i1>
    %is_silent = cmpi equal %high, %c100, signed : tile<i32> -> tile<i1>
    if %is_silent {
      // fires: early-return-dropped
      return
    }
    // fires: loop-extra-trip, loop-signedness-flipped
    %total = for %i in (%low to %high, step %c1) : tile<i32> iter_values(%sum = %c0) -> (tile<i32>) {
      %square = muli %i, %i : tile<i32>
      %next = addi %sum, %square : tile<i32>
      continue %next : tile<i32>
    }
    %halvings = loop iter_values(%rest = %total, %count = %c0) : tile<i32>, tile<i32> -> tile<i32> {
      %is_done = cmpi equal %rest, %c0, signed : tile<i32> -> tile<i1>
      // fires: loop-break-condition-inverted, branch-forced
      if %is_done {
        break %count : tile<i32>
      }
      %half = shri %rest, %c1 unsigned : tile<i32>
      %more = addi %count, %c1 : tile<i32>
      continue %half, %more : tile<i32>, tile<i32>
    }
    // fires: print-args-swapped
    %printed = print_tko "%d %d\n", %total, %halvings : tile<i32>, tile<i32> -> token
    return
  }
}
