// The softmax of each row, for rows of any length. A block takes four rows and passes over them
// three times: for the maximum, for the sum, and to write. Lanes past the end read as minus
// infinity, so they add nothing to the sum.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!x_tiles = !cuda_tile.partition_view<tile=(4x64), padding_value = neg_inf, !matrix>
!out_tiles = !cuda_tile.partition_view<tile=(4x64), !matrix>

cuda_tile.module @normalisation {
  entry @row_softmax(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                     %rows: tile<i32>, %cols: tile<i32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %out_matrix = make_tensor_view %out, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !x_tiles
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %bands, %steps = get_index_space_shape %x_tiles : !x_tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>

    %lowest = constant <f32: 0xFF800000> : tile<4x64xf32>
    %lane_peaks = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %lowest) -> (tile<4x64xf32>) {
      %value, %t0 = load_view_tko weak %x_tiles[%band, %step] : !x_tiles, tile<i32> -> tile<4x64xf32>, token
      %next = maxf %partial, %value : tile<4x64xf32>
      continue %next : tile<4x64xf32>
    }
    %peak = reduce %lane_peaks dim=1 identities=[0xFF800000 : f32] : tile<4x64xf32> -> tile<4xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = maxf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %peak_column = reshape %peak : tile<4xf32> -> tile<4x1xf32>
    %peaks = broadcast %peak_column : tile<4x1xf32> -> tile<4x64xf32>

    %zeros = constant <f32: 0.0> : tile<4x64xf32>
    %lane_sums = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<4x64xf32>) {
      %value, %t1 = load_view_tko weak %x_tiles[%band, %step] : !x_tiles, tile<i32> -> tile<4x64xf32>, token
      %shifted = subf %value, %peaks : tile<4x64xf32>
      %weight = exp %shifted : tile<4x64xf32>
      %next = addf %partial, %weight : tile<4x64xf32>
      continue %next : tile<4x64xf32>
    }
    %sum = reduce %lane_sums dim=1 identities=[0.0 : f32] : tile<4x64xf32> -> tile<4xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = addf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %sum_column = reshape %sum : tile<4xf32> -> tile<4x1xf32>
    %sums = broadcast %sum_column : tile<4x1xf32> -> tile<4x64xf32>

    for %step in (%c0 to %steps, step %c1) : tile<i32> {
      %value, %t2 = load_view_tko weak %x_tiles[%band, %step] : !x_tiles, tile<i32> -> tile<4x64xf32>, token
      %shifted = subf %value, %peaks : tile<4x64xf32>
      %weight = exp %shifted : tile<4x64xf32>
      %share = divf %weight, %sums : tile<4x64xf32>
      %t3 = store_view_tko weak %share, %out_tiles[%band, %step] : tile<4x64xf32>, !out_tiles, tile<i32> -> token
    }
    return
  }
}
