// out = x w^T: a linear layer with no bias, whose weight has a row for each output. The view of w
// does the transposing. Each block makes one 16 by 16 tile of out.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!padded = partition_view<tile=(16x16), padding_value = zero, !matrix>
!turned = partition_view<tile=(16x16), padding_value = zero, !matrix, dim_map=[1, 0]>
!tiles = partition_view<tile=(16x16), !matrix>
!square = tile<16x16xf32>

cuda_tile.module @matrix {
  entry @linear(%x: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>, %m: tile<i32>,
                %k: tile<i32>, %n: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !padded
    %w_matrix = make_tensor_view %w, shape = [%n, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %w_tiles = make_partition_view %w_matrix : !turned
    %rows, %steps = get_index_space_shape %x_tiles : !padded -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!square) {
      %left, %t0 = load_view_tko weak %x_tiles[%row, %step] : !padded, tile<i32> -> !square, token
      %right, %t1 = load_view_tko weak %w_tiles[%step, %column]
          : !turned, tile<i32> -> !square, token
      %next = mmaf %left, %right, %partial : !square, !square, !square
      continue %next : !square
    }

    %out_matrix = make_tensor_view %out, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t2 = store_view_tko weak %sum, %out_tiles[%row, %column] : !square, !tiles, tile<i32> -> token
    return
  }
}
