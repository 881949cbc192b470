// out = x w^T, stored head by head. The grid says how many heads there are. Each block makes one 16
// by 8 tile of one head, and reads w through a view with its strides turned.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!turned = tensor_view<?x?xf32, strides=[1,?]>
!x_tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!w_tiles = partition_view<tile=(16x8), padding_value = zero, !turned>
!out_tiles = partition_view<tile=(16x8), !matrix>
!patch = tile<16x8xf32>

cuda_tile.module @transformer {
  entry @head_major_bt(%x: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>, %s: tile<i32>,
                       %din: tile<i32>, %hd: tile<i32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%s, %din], strides = [%din, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !x_tiles
    %first = muli %head, %hd : tile<i32>
    %w_start = muli %first, %din : tile<i32>
    %w_head = offset %w, %w_start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %w_matrix = make_tensor_view %w_head, shape = [%din, %hd], strides = [1, %din]
        : tile<i32> -> !turned
    %w_tiles = make_partition_view %w_matrix : !w_tiles
    %rows, %steps = get_index_space_shape %x_tiles : !x_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %left, %t0 = load_view_tko weak %x_tiles[%row, %step]
          : !x_tiles, tile<i32> -> tile<16x16xf32>, token
      %right, %t1 = load_view_tko weak %w_tiles[%step, %column]
          : !w_tiles, tile<i32> -> !patch, token
      %next = mmaf %left, %right, %partial : tile<16x16xf32>, !patch, !patch
      continue %next : !patch
    }

    %out_start = muli %first, %s : tile<i32>
    %out_head = offset %out, %out_start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %out_matrix = make_tensor_view %out_head, shape = [%s, %hd], strides = [%hd, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %t2 = store_view_tko weak %sum, %out_tiles[%row, %column]
        : !patch, !out_tiles, tile<i32> -> token
    return
  }
}
