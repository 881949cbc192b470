// One launch checks an index, and the next one trusts it.
cuda_tile.module @m {
  entry @check(%index: tile<i64>) {
    %limit = constant <i64: 1> : tile<i64>
    %fits = cmpi less_than %index, %limit, signed : tile<i64> -> tile<i1>
    assert %fits, "the index fits" : tile<i1>
    return
  }
  entry @mark(%out: tile<ptr<i32>>, %index: tile<i64>) {
    %one = constant <i32: 1> : tile<i32>
    %to = offset %out, %index : tile<ptr<i32>>, tile<i64> -> tile<ptr<i32>>
    %written = store_ptr_tko weak %to, %one : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
