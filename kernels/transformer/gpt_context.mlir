// o = p v for each head, with v read in place from the last third of the packed projection. Each
// block makes one 16 by 8 tile of one head's columns of o.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!p_tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!v_tiles = partition_view<tile=(16x8), padding_value = zero, !matrix>
!o_tiles = partition_view<tile=(16x8), !matrix>
!patch = tile<16x8xf32>

cuda_tile.module @transformer {
  entry @gpt_context(%p: tile<ptr<f32>>, %qkv: tile<ptr<f32>>, %o: tile<ptr<f32>>, %s: tile<i32>,
                     %d: tile<i32>, %hd: tile<i32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %area = muli %s, %s : tile<i32>
    %start = muli %head, %area : tile<i32>
    %plane = offset %p, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %p_matrix = make_tensor_view %plane, shape = [%s, %s], strides = [%s, 1] : tile<i32> -> !matrix
    %p_tiles = make_partition_view %p_matrix : !p_tiles
    %c3 = constant <i32: 3> : tile<i32>
    %pitch = muli %d, %c3 : tile<i32>
    %first = muli %head, %hd : tile<i32>
    %q = offset %qkv, %first : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %k = offset %q, %d : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %v = offset %k, %d : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %v_matrix = make_tensor_view %v, shape = [%s, %hd], strides = [%pitch, 1] : tile<i32> -> !matrix
    %v_tiles = make_partition_view %v_matrix : !v_tiles
    %steps, %columns = get_index_space_shape %v_tiles : !v_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !patch
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!patch) {
      %weight, %t0 = load_view_tko weak %p_tiles[%row, %step]
          : !p_tiles, tile<i32> -> tile<16x16xf32>, token
      %value, %t1 = load_view_tko weak %v_tiles[%step, %column]
          : !v_tiles, tile<i32> -> !patch, token
      %next = mmaf %weight, %value, %partial : tile<16x16xf32>, !patch, !patch
      continue %next : !patch
    }

    %o_head = offset %o, %first : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %o_matrix = make_tensor_view %o_head, shape = [%s, %hd], strides = [%d, 1]
        : tile<i32> -> !matrix
    %o_tiles = make_partition_view %o_matrix : !o_tiles
    %t2 = store_view_tko weak %sum, %o_tiles[%row, %column] : !patch, !o_tiles, tile<i32> -> token
    return
  }
}
