// c = alpha a b + beta c, with f16 factors and an f32 sum. Each block makes one 32 by 32 tile of c.
// An alpha of 0 reads neither factor, and a beta of 0 does not read c, so a NaN there stays out of
// the answer.
!factor = tensor_view<?x?xf16, strides=[?,1]>
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = partition_view<tile=(32x16), padding_value = zero, !factor>
!b_tiles = partition_view<tile=(16x32), padding_value = zero, !factor>
!c_tiles = partition_view<tile=(32x32), !matrix>
!left = tile<32x16xf16>
!right = tile<16x32xf16>
!block = tile<32x32xf32>

cuda_tile.module @blas {
  entry @gemm(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %c: tile<ptr<f32>>, %m: tile<i32>,
              %k: tile<i32>, %n: tile<i32>, %alpha: tile<f32>, %beta: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_factor = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !factor
    %a_tiles = make_partition_view %a_factor : !a_tiles
    %b_factor = make_tensor_view %b, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !factor
    %b_tiles = make_partition_view %b_factor : !b_tiles
    %c_matrix = make_tensor_view %c, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %c_tiles = make_partition_view %c_matrix : !c_tiles

    %zero = constant <f32: 0.0> : tile<f32>
    %zeros = constant <f32: 0.0> : !block
    %reads_factors = cmpf not_equal unordered %alpha, %zero : tile<f32> -> tile<i1>
    %scaled = if %reads_factors -> (!block) {
      %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>
      %c0 = constant <i32: 0> : tile<i32>
      %c1 = constant <i32: 1> : tile<i32>
      %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
          iter_values(%partial = %zeros) -> (!block) {
        %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !left, token
        %right, %t1 = load_view_tko weak %b_tiles[%step, %column]
            : !b_tiles, tile<i32> -> !right, token
        %next = mmaf %left, %right, %partial : !left, !right, !block
        continue %next : !block
      }
      %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
      %alphas = broadcast %alpha1 : tile<1x1xf32> -> tile<32x32xf32>
      %product = mulf %alphas, %sum : !block
      yield %product : !block
    } else {
      yield %zeros : !block
    }

    %reads_c = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result, %ready = if %reads_c -> (!block, token) {
      %old, %read = load_view_tko weak %c_tiles[%row, %column]
          : !c_tiles, tile<i32> -> !block, token
      %beta1 = reshape %beta : tile<f32> -> tile<1x1xf32>
      %betas = broadcast %beta1 : tile<1x1xf32> -> tile<32x32xf32>
      %updated = fma %betas, %old, %scaled : !block
      yield %updated, %read : !block, token
    } else {
      %unordered = make_token : token
      yield %scaled, %unordered : !block, token
    }
    %stored = store_view_tko weak %result, %c_tiles[%row, %column] token = %ready
        : !block, !c_tiles, tile<i32> -> token
    return
  }
}
