// Each block counts itself while it holds a lock. One whose assertion fails never gives that back.
cuda_tile.module @m {
  entry @lock(%lock: tile<ptr<i32>>, %count: tile<ptr<i32>>, %room: tile<i32>) {
    %zero = constant <i32: 0> : tile<i32>
    %one = constant <i32: 1> : tile<i32>
    %held = loop : token {
      %was, %tried = atomic_cas_tko acquire device %lock, %zero, %one
          : tile<ptr<i32>>, tile<i32> -> tile<i32>, token
      %was_free = cmpi equal %was, %zero, signed : tile<i32> -> tile<i1>
      if %was_free {
        break %tried : token
      }
      continue
    }
    %seen, %read = load_ptr_tko weak %count token=%held : tile<ptr<i32>> -> tile<i32>, token
    %fits = cmpi less_than %seen, %room, signed : tile<i32> -> tile<i1>
    assert %fits, "there is room" : tile<i1>
    %more = addi %seen, %one : tile<i32>
    %written = store_ptr_tko weak %count, %more token=%read : tile<ptr<i32>>, tile<i32> -> token
    %old, %freed = atomic_rmw_tko release device %lock, xchg, %zero token=%written
        : tile<ptr<i32>>, tile<i32> -> tile<i32>, token
    return
  }
}
