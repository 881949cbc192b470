// out = a w^T, where a is stored head by head: the heads are merged by indexing alone. Each block
// makes one 16 by 16 tile of out.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!padded = partition_view<tile=(16x8), padding_value = zero, !matrix>
!tiles = partition_view<tile=(16x16), !matrix>
!square = tile<16x16xf32>

cuda_tile.module @transformer {
  entry @llama_out(%a: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>, %s: tile<i32>,
                   %heads: tile<i32>, %hd: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %d = muli %heads, %hd : tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %sum = for %head in (%c0 to %heads, step %c1) : tile<i32>
        iter_values(%earlier = %zeros) -> (!square) {
      %first = muli %head, %hd : tile<i32>
      %start = muli %first, %s : tile<i32>
      %a_head = offset %a, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %w_head = offset %w, %first : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %a_matrix = make_tensor_view %a_head, shape = [%s, %hd], strides = [%hd, 1]
          : tile<i32> -> !matrix
      %a_tiles = make_partition_view %a_matrix : !padded
      %w_matrix = make_tensor_view %w_head, shape = [%d, %hd], strides = [%d, 1]
          : tile<i32> -> !matrix
      %w_tiles = make_partition_view %w_matrix : !padded
      %rows, %steps = get_index_space_shape %a_tiles : !padded -> tile<i32>
      %so_far = for %step in (%c0 to %steps, step %c1) : tile<i32>
          iter_values(%partial = %earlier) -> (!square) {
        %left, %t0 = load_view_tko weak %a_tiles[%row, %step]
            : !padded, tile<i32> -> tile<16x8xf32>, token
        %weight, %t1 = load_view_tko weak %w_tiles[%column, %step]
            : !padded, tile<i32> -> tile<16x8xf32>, token
        %right = permute %weight [1, 0] : tile<16x8xf32> -> tile<8x16xf32>
        %next = mmaf %left, %right, %partial : tile<16x8xf32>, tile<8x16xf32>, !square
        continue %next : !square
      }
      continue %so_far : !square
    }

    %out_matrix = make_tensor_view %out, shape = [%s, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t2 = store_view_tko weak %sum, %out_tiles[%row, %column] : !square, !tiles, tile<i32> -> token
    return
  }
}
