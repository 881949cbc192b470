// Sums n rows of `tile` lanes, in order. The trip count is an argument, and below 1 it gives zeros.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @control {
  entry @scalar_loop(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %tile: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %total = for %i in (%c0 to %n, step %c1) : tile<i32> iter_values(%sum = %zeros) -> (!run) {
      %first = muli %i, %tile : tile<i32>
      %row = offset %x, %first : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %row_vector = make_tensor_view %row, shape = [%tile], strides = [1] : tile<i32> -> !vector
      %row_tiles = make_partition_view %row_vector : !tiles
      %value, %t0 = load_view_tko weak %row_tiles[%block] : !tiles, tile<i32> -> !run, token
      %next = addf %sum, %value : !run
      continue %next : !run
    }

    %out_vector = make_tensor_view %out, shape = [%tile], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %total, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
