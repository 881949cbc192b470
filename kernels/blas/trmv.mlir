// y = alpha a x, for an upper triangular a with a unit diagonal. Each block takes 16 rows, and
// starts at the diagonal. What a holds on and below the diagonal does not count.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!a_tiles = partition_view<tile=(16x16), padding_value = zero, !matrix>
!x_tiles = partition_view<tile=(16), padding_value = zero, !vector>
!y_tiles = partition_view<tile=(16), !vector>
!square = tile<16x16xf32>
!sums = tile<16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>

cuda_tile.module @blas {
  entry @trmv(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %n: tile<i32>,
              %alpha: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%n, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles

    %lane = iota : tile<16xi32>
    %down = reshape %lane : tile<16xi32> -> tile<16x1xi32>
    %across = reshape %lane : tile<16xi32> -> tile<1x16xi32>
    %i = broadcast %down : tile<16x1xi32> -> !indices
    %j = broadcast %across : tile<1x16xi32> -> !indices
    %in_triangle = cmpi less_than %i, %j, signed : !indices -> !mask
    %diagonal, %t0 = load_view_tko weak %a_tiles[%row, %row] : !a_tiles, tile<i32> -> !square, token
    %own, %t1 = load_view_tko weak %x_tiles[%row] : !x_tiles, tile<i32> -> !sums, token
    %own1 = reshape %own : tile<16xf32> -> tile<1x16xf32>
    %owns = broadcast %own1 : tile<1x16xf32> -> tile<16x16xf32>
    %zeros = constant <f32: 0.0> : !square
    %triangle = select %in_triangle, %diagonal, %zeros : !mask, !square
    %start = mulf %triangle, %owns : !square

    %c1 = constant <i32: 1> : tile<i32>
    %first = addi %row, %c1 : tile<i32>
    %steps = get_index_space_shape %x_tiles : !x_tiles -> tile<i32>
    %lanes = for %step in (%first to %steps, step %c1) : tile<i32>
        iter_values(%partial = %start) -> (!square) {
      %left, %t2 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !square, token
      %part, %t3 = load_view_tko weak %x_tiles[%step] : !x_tiles, tile<i32> -> !sums, token
      %part1 = reshape %part : tile<16xf32> -> tile<1x16xf32>
      %right = broadcast %part1 : tile<1x16xf32> -> tile<16x16xf32>
      %next = fma %left, %right, %partial : !square
      continue %next : !square
    }
    %off_diagonal = reduce %lanes dim=1 identities=[0.0 : f32] : !square -> !sums
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }

    %sum = addf %own, %off_diagonal : !sums
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<16xf32>
    %scaled = mulf %alphas, %sum : !sums
    %stored = store_view_tko weak %scaled, %y_tiles[%row] : !sums, !y_tiles, tile<i32> -> token
    return
  }
}
