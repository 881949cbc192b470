// c = alpha a b + beta c, for a symmetric a of which only the lower triangle counts. Each block
// makes one 16 by 32 tile of c: it walks along its rows of a to the diagonal, then down its
// columns. alpha must not be 0, and a beta of 0 does not read c.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!b_tiles = partition_view<tile=(16x32), padding_value = zero, !matrix>
!c_tiles = partition_view<tile=(16x32), !matrix>
!square = tile<16x16xf32>
!block = tile<16x32xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>

cuda_tile.module @blas {
  entry @symm(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %c: tile<ptr<f32>>, %m: tile<i32>,
              %n: tile<i32>, %alpha: tile<f32>, %beta: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %m], strides = [%m, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %b_matrix = make_tensor_view %b, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %b_tiles = make_partition_view %b_matrix : !b_tiles
    %c_matrix = make_tensor_view %c, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %c_tiles = make_partition_view %c_matrix : !c_tiles

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !block
    %before = for %step in (%c0 to %row, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!block) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !square, token
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column]
          : !b_tiles, tile<i32> -> !block, token
      %next = mmaf %left, %right, %partial : !square, !block, !block
      continue %next : !block
    }

    %lane = iota : tile<16xi32>
    %down = reshape %lane : tile<16xi32> -> tile<16x1xi32>
    %across = reshape %lane : tile<16xi32> -> tile<1x16xi32>
    %i = broadcast %down : tile<16x1xi32> -> !indices
    %j = broadcast %across : tile<1x16xi32> -> !indices
    %in_triangle = cmpi greater_than_or_equal %i, %j, signed : !indices -> !mask
    %diagonal, %t2 = load_view_tko weak %a_tiles[%row, %row] : !a_tiles, tile<i32> -> !square, token
    %own, %t3 = load_view_tko weak %b_tiles[%row, %column] : !b_tiles, tile<i32> -> !block, token
    %mirrored = permute %diagonal [1, 0] : !square -> !square
    %symmetric = select %in_triangle, %diagonal, %mirrored : !mask, !square
    %through = mmaf %symmetric, %own, %before : !square, !block, !block

    %first = addi %row, %c1 : tile<i32>
    %steps, %columns = get_index_space_shape %b_tiles : !b_tiles -> tile<i32>
    %sum = for %step in (%first to %steps, step %c1) : tile<i32>
        iter_values(%partial = %through) -> (!block) {
      %below, %t4 = load_view_tko weak %a_tiles[%step, %row] : !a_tiles, tile<i32> -> !square, token
      %right, %t5 = load_view_tko weak %b_tiles[%step, %column]
          : !b_tiles, tile<i32> -> !block, token
      %left = permute %below [1, 0] : !square -> !square
      %next = mmaf %left, %right, %partial : !square, !block, !block
      continue %next : !block
    }
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas = broadcast %alpha1 : tile<1x1xf32> -> tile<16x32xf32>
    %scaled = mulf %alphas, %sum : !block

    %zero = constant <f32: 0.0> : tile<f32>
    %reads_c = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result, %ready = if %reads_c -> (!block, token) {
      %old, %read = load_view_tko weak %c_tiles[%row, %column]
          : !c_tiles, tile<i32> -> !block, token
      %beta1 = reshape %beta : tile<f32> -> tile<1x1xf32>
      %betas = broadcast %beta1 : tile<1x1xf32> -> tile<16x32xf32>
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
