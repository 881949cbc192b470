// y = alpha a x + beta y, for a symmetric a of which only the lower triangle is read: a[i, j] comes
// from row max(i, j). Each block takes 16 rows. alpha must not be 0, and a beta of 0 does not read
// y.
!vector = tensor_view<?xf32, strides=[1]>
!x_tiles = partition_view<tile=(16), padding_value = zero, !vector>
!y_tiles = partition_view<tile=(16), !vector>
!square = tile<16x16xf32>
!sums = tile<16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @blas {
  entry @symv(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %n: tile<i32>,
              %alpha: tile<f32>, %beta: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles
    %steps = get_index_space_shape %x_tiles : !x_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c16 = constant <i32: 16> : tile<i32>
    %lane = iota : tile<16xi32>
    %first_i = muli %row, %c16 : tile<i32>
    %first_i1 = reshape %first_i : tile<i32> -> tile<1xi32>
    %first_is = broadcast %first_i1 : tile<1xi32> -> tile<16xi32>
    %i_line = addi %first_is, %lane : tile<16xi32>
    %i_line1 = reshape %i_line : tile<16xi32> -> tile<16x1xi32>
    %i = broadcast %i_line1 : tile<16x1xi32> -> !indices
    %n1 = reshape %n : tile<i32> -> tile<1x1xi32>
    %ns = broadcast %n1 : tile<1x1xi32> -> !indices
    %a1 = reshape %a : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %as = broadcast %a1 : tile<1x1xptr<f32>> -> !pointers
    %zeros = constant <f32: 0.0> : !square
    %lanes = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!square) {
      %first_j = muli %step, %c16 : tile<i32>
      %first_j1 = reshape %first_j : tile<i32> -> tile<1xi32>
      %first_js = broadcast %first_j1 : tile<1xi32> -> tile<16xi32>
      %j_line = addi %first_js, %lane : tile<16xi32>
      %j_line1 = reshape %j_line : tile<16xi32> -> tile<1x16xi32>
      %j = broadcast %j_line1 : tile<1x16xi32> -> !indices
      %far = maxi %i, %j signed : !indices
      %near = mini %i, %j signed : !indices
      %live = cmpi less_than %far, %ns, signed : !indices -> !mask
      %row_start = muli %far, %ns : !indices
      %index = addi %row_start, %near : !indices
      %a_at = offset %as, %index : !pointers, !indices -> !pointers
      %left, %t0 = load_ptr_tko weak %a_at, %live, %zeros
          : !pointers, !mask, !square -> !square, token
      %part, %t1 = load_view_tko weak %x_tiles[%step] : !x_tiles, tile<i32> -> !sums, token
      %part1 = reshape %part : tile<16xf32> -> tile<1x16xf32>
      %right = broadcast %part1 : tile<1x16xf32> -> tile<16x16xf32>
      %next = fma %left, %right, %partial : !square
      continue %next : !square
    }
    %sum = reduce %lanes dim=1 identities=[0.0 : f32] : !square -> !sums
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<16xf32>
    %scaled = mulf %alphas, %sum : !sums

    %zero = constant <f32: 0.0> : tile<f32>
    %reads_y = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result, %ready = if %reads_y -> (!sums, token) {
      %old, %read = load_view_tko weak %y_tiles[%row] : !y_tiles, tile<i32> -> !sums, token
      %beta1 = reshape %beta : tile<f32> -> tile<1xf32>
      %betas = broadcast %beta1 : tile<1xf32> -> tile<16xf32>
      %updated = fma %betas, %old, %scaled : !sums
      yield %updated, %read : !sums, token
    } else {
      %unordered = make_token : token
      yield %scaled, %unordered : !sums, token
    }
    %stored = store_view_tko weak %result, %y_tiles[%row] token = %ready
        : !sums, !y_tiles, tile<i32> -> token
    return
  }
}
