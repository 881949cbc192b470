// c = alpha a b, for a lower triangular a. Each block makes one 16 by 32 tile of c, and stops at
// the diagonal. c must not be b: the blocks below this one still need the rows of b that it would
// overwrite.
!matrix = tensor_view<?x?xf64, strides=[?,1]>
!a_tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!b_tiles = partition_view<tile=(16x32), padding_value = zero, !matrix>
!c_tiles = partition_view<tile=(16x32), !matrix>
!square = tile<16x16xf64>
!block = tile<16x32xf64>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>

cuda_tile.module @blas {
  entry @trmm(%a: tile<ptr<f64>>, %b: tile<ptr<f64>>, %c: tile<ptr<f64>>, %m: tile<i32>,
              %n: tile<i32>, %alpha: tile<f64>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %m], strides = [%m, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %b_matrix = make_tensor_view %b, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %b_tiles = make_partition_view %b_matrix : !b_tiles
    %c_matrix = make_tensor_view %c, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %c_tiles = make_partition_view %c_matrix : !c_tiles

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f64: 0.0> : !block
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
    %blank = constant <f64: 0.0> : !square
    %triangle = select %in_triangle, %diagonal, %blank : !mask, !square
    %sum = mmaf %triangle, %own, %before : !square, !block, !block

    %alpha1 = reshape %alpha : tile<f64> -> tile<1x1xf64>
    %alphas = broadcast %alpha1 : tile<1x1xf64> -> tile<16x32xf64>
    %scaled = mulf %alphas, %sum : !block
    %stored = store_view_tko weak %scaled, %c_tiles[%row, %column]
        : !block, !c_tiles, tile<i32> -> token
    return
  }
}
