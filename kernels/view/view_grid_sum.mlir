// The sum of all the 16 by 16 tiles of x, with zeros past its edges. The bounds of the two loops
// are what get_index_space_shape says.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!square = tensor_view<16x16xf32, strides=[16,1]>
!whole = partition_view<tile=(16x16), !square>
!patch = tile<16x16xf32>

cuda_tile.module @view {
  entry @view_grid_sum(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %rows: tile<i32>,
                       %cols: tile<i32>) {
    %x_matrix = make_tensor_view %x, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !tiles
    %down, %across = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %total = for %i in (%c0 to %down, step %c1) : tile<i32> iter_values(%above = %zeros) -> (!patch) {
      %through = for %j in (%c0 to %across, step %c1) : tile<i32> iter_values(%sum = %above) -> (!patch) {
        %patch, %t0 = load_view_tko weak %x_tiles[%i, %j] : !tiles, tile<i32> -> !patch, token
        %next = addf %sum, %patch : !patch
        continue %next : !patch
      }
      continue %through : !patch
    }

    %out_matrix = make_tensor_view %out, shape = [16, 16], strides = [16, 1] : !square
    %out_tiles = make_partition_view %out_matrix : !whole
    %t1 = store_view_tko weak %total, %out_tiles[%c0, %c0] : !patch, !whole, tile<i32> -> token
    return
  }
}
