// scores = scale q k^T for each head, with q and k read in place from the packed projection, whose
// rows hold q, then k, then v. Each block makes one 16 by 16 tile of one head's scores.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!padded = partition_view<tile=(16x8), padding_value = zero, !matrix>
!tiles = partition_view<tile=(16x16), !matrix>
!square = tile<16x16xf32>

cuda_tile.module @transformer {
  entry @gpt_scores(%qkv: tile<ptr<f32>>, %scores: tile<ptr<f32>>, %s: tile<i32>, %d: tile<i32>,
                    %hd: tile<i32>, %scale: tile<f32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %c3 = constant <i32: 3> : tile<i32>
    %pitch = muli %d, %c3 : tile<i32>
    %first = muli %head, %hd : tile<i32>
    %q = offset %qkv, %first : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %k = offset %q, %d : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %q_matrix = make_tensor_view %q, shape = [%s, %hd], strides = [%pitch, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !padded
    %k_matrix = make_tensor_view %k, shape = [%s, %hd], strides = [%pitch, 1] : tile<i32> -> !matrix
    %k_tiles = make_partition_view %k_matrix : !padded
    %rows, %steps = get_index_space_shape %q_tiles : !padded -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!square) {
      %query, %t0 = load_view_tko weak %q_tiles[%row, %step]
          : !padded, tile<i32> -> tile<16x8xf32>, token
      %key, %t1 = load_view_tko weak %k_tiles[%column, %step]
          : !padded, tile<i32> -> tile<16x8xf32>, token
      %turned = permute %key [1, 0] : tile<16x8xf32> -> tile<8x16xf32>
      %next = mmaf %query, %turned, %partial : tile<16x8xf32>, tile<8x16xf32>, !square
      continue %next : !square
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> !square
    %scaled = mulf %sum, %scales : !square

    %area = muli %s, %s : tile<i32>
    %start = muli %head, %area : tile<i32>
    %plane = offset %scores, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %score_matrix = make_tensor_view %plane, shape = [%s, %s], strides = [%s, 1]
        : tile<i32> -> !matrix
    %score_tiles = make_partition_view %score_matrix : !tiles
    %t2 = store_view_tko weak %scaled, %score_tiles[%row, %column]
        : !square, !tiles, tile<i32> -> token
    return
  }
}
