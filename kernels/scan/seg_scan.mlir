// The exclusive prefix sum within each segment; a flag that is not 0 starts one. A scan of (flag,
// sum) pairs restarts at each flag, and the carry reaches only the lanes before a tile's first.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(64), !vector>
!marks = tensor_view<?xi32, strides=[1]>
!mark_tiles = partition_view<tile=(64), !marks>
!run = tile<64xf32>
!words = tile<64xi32>
!flags = tile<64xi1>

cuda_tile.module @scan {
  entry @seg_scan(%values: tile<ptr<f32>>, %flags: tile<ptr<i32>>, %out: tile<ptr<f32>>,
                  %n: tile<i32>) {
    %values_vector = make_tensor_view %values, shape = [%n], strides = [1] : tile<i32> -> !vector
    %values_tiles = make_partition_view %values_vector : !tiles
    %flags_marks = make_tensor_view %flags, shape = [%n], strides = [1] : tile<i32> -> !marks
    %flags_tiles = make_partition_view %flags_marks : !mark_tiles
    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %count = get_index_space_shape %values_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c63 = constant <i32: 63> : tile<i32>
    %unmarked = constant <i32: 0> : !words
    %zeros = constant <f32: 0.0> : !run
    %total = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%carry = %zeros) -> (!run) {
      %value, %t0 = load_view_tko weak %values_tiles[%i] : !tiles, tile<i32> -> !run, token
      %flag, %t1 = load_view_tko weak %flags_tiles[%i] : !mark_tiles, tile<i32> -> !words, token
      %starts = cmpi not_equal %flag, %unmarked, signed : !words -> !flags
      %restarted, %within = scan %starts, %value dim=0 reverse=false
          identities=[0 : i1, 0.0 : f32] : !flags, !run -> !flags, !run
        (%start_before: tile<i1>, %start: tile<i1>, %sum_before: tile<f32>, %term: tile<f32>) {
          %either = ori %start_before, %start : tile<i1>
          %joined = addf %sum_before, %term : tile<f32>
          %sum = select %start, %term, %joined : tile<i1>, tile<f32>
          yield %either, %sum : tile<i1>, tile<f32>
        }
      %continued = addf %carry, %within : !run
      %inclusive = select %restarted, %within, %continued : !flags, !run
      %exclusive = subf %inclusive, %value : !run
      %t2 = store_view_tko weak %exclusive, %out_tiles[%i] : !run, !tiles, tile<i32> -> token
      %last = extract %inclusive[%c63] : !run -> tile<1xf32>
      %next = broadcast %last : tile<1xf32> -> !run
      continue %next : !run
    }
    return
  }
}
