// h[t] = a[t] h[t - 1] + x[t] along each row, from h = 0. A step is the map h -> a h + x, and maps
// compose, so a scan gives each lane the map from the start of its tile. A block takes four rows.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(4x32), !matrix>
!patch = tile<4x32xf32>

cuda_tile.module @scan {
  entry @linrec(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %h: tile<ptr<f32>>, %b: tile<i32>,
                %l: tile<i32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%b, %l], strides = [%l, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !tiles
    %x_matrix = make_tensor_view %x, shape = [%b, %l], strides = [%l, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !tiles
    %h_matrix = make_tensor_view %h, shape = [%b, %l], strides = [%l, 1] : tile<i32> -> !matrix
    %h_tiles = make_partition_view %h_matrix : !tiles
    %bands, %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c31 = constant <i32: 31> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %end = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%carry = %zeros) -> (!patch) {
      %decay, %t0 = load_view_tko weak %a_tiles[%band, %i] : !tiles, tile<i32> -> !patch, token
      %input, %t1 = load_view_tko weak %x_tiles[%band, %i] : !tiles, tile<i32> -> !patch, token
      %gains, %sums = scan %decay, %input dim=1 reverse=false
          identities=[1.0 : f32, 0.0 : f32] : !patch, !patch -> !patch, !patch
        (%gain_before: tile<f32>, %gain: tile<f32>, %sum_before: tile<f32>, %term: tile<f32>) {
          %both = mulf %gain_before, %gain : tile<f32>
          %sum = fma %gain, %sum_before, %term : tile<f32>
          yield %both, %sum : tile<f32>, tile<f32>
        }
      %state = fma %gains, %carry, %sums : !patch
      %t2 = store_view_tko weak %state, %h_tiles[%band, %i] : !patch, !tiles, tile<i32> -> token
      %last = extract %state[%c0, %c31] : !patch -> tile<4x1xf32>
      %next = broadcast %last : tile<4x1xf32> -> !patch
      continue %next : !patch
    }
    return
  }
}
