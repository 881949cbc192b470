// ds = p (dp - sum(dp p)), with a sum for each row: the gradient of a softmax whose result was p. A
// block takes four rows and passes over them twice.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!padded = !cuda_tile.partition_view<tile=(4x64), padding_value = zero, !matrix>
!ds_tiles = !cuda_tile.partition_view<tile=(4x64), !matrix>

cuda_tile.module @attention {
  entry @attn_bwd_ds(%dp: tile<ptr<f32>>, %p: tile<ptr<f32>>, %ds: tile<ptr<f32>>,
                     %rows: tile<i32>, %cols: tile<i32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %dp_matrix = make_tensor_view %dp, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %p_matrix = make_tensor_view %p, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %ds_matrix = make_tensor_view %ds, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %dp_tiles = make_partition_view %dp_matrix : !padded
    %p_tiles = make_partition_view %p_matrix : !padded
    %ds_tiles = make_partition_view %ds_matrix : !ds_tiles
    %bands, %steps = get_index_space_shape %ds_tiles : !ds_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<4x64xf32>
    %lane_sums = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<4x64xf32>) {
      %gradient, %t0 = load_view_tko weak %dp_tiles[%band, %step] : !padded, tile<i32> -> tile<4x64xf32>, token
      %weight, %t1 = load_view_tko weak %p_tiles[%band, %step] : !padded, tile<i32> -> tile<4x64xf32>, token
      %next = fma %gradient, %weight, %partial : tile<4x64xf32>
      continue %next : tile<4x64xf32>
    }
    %mean = reduce %lane_sums dim=1 identities=[0.0 : f32] : tile<4x64xf32> -> tile<4xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = addf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %mean_column = reshape %mean : tile<4xf32> -> tile<4x1xf32>
    %means = broadcast %mean_column : tile<4x1xf32> -> tile<4x64xf32>

    for %step in (%c0 to %steps, step %c1) : tile<i32> {
      %gradient, %t2 = load_view_tko weak %dp_tiles[%band, %step] : !padded, tile<i32> -> tile<4x64xf32>, token
      %weight, %t3 = load_view_tko weak %p_tiles[%band, %step] : !padded, tile<i32> -> tile<4x64xf32>, token
      %centred = subf %gradient, %means : tile<4x64xf32>
      %result = mulf %weight, %centred : tile<4x64xf32>
      %t4 = store_view_tko weak %result, %ds_tiles[%band, %step] : tile<4x64xf32>, !ds_tiles, tile<i32> -> token
    }
    return
  }
}
