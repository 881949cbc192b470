// y = alpha a x + beta y, for a Hermitian a of which only the upper triangle is read. Below the
// diagonal a[i, j] is conj(a[j, i]), and on it a is real. Each block takes 16 rows. alpha must not
// be 0, and a beta of 0 does not read y.
!vector = tensor_view<?x2xf32, strides=[2,1]>
!x_tiles = partition_view<tile=(16x2), padding_value = zero, !vector>
!y_tiles = partition_view<tile=(16x2), !vector>
!square = tile<16x16xf32>
!pairs = tile<16x2xf32>
!part = tile<16x1xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @blas {
  entry @hemv(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %n: tile<i32>,
              %alpha: tile<f32>, %alpha_im: tile<f32>, %beta: tile<f32>, %beta_im: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %y_vector = make_tensor_view %y, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles
    %steps, %one = get_index_space_shape %x_tiles : !x_tiles -> tile<i32>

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
    %ones = constant <i32: 1> : !indices
    %twos = constant <i32: 2> : !indices
    %lanes_re, %lanes_im = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial_re = %zeros, %partial_im = %zeros) -> (!square, !square) {
      %first_j = muli %step, %c16 : tile<i32>
      %first_j1 = reshape %first_j : tile<i32> -> tile<1xi32>
      %first_js = broadcast %first_j1 : tile<1xi32> -> tile<16xi32>
      %j_line = addi %first_js, %lane : tile<16xi32>
      %j_line1 = reshape %j_line : tile<16xi32> -> tile<1x16xi32>
      %j = broadcast %j_line1 : tile<1x16xi32> -> !indices
      %far = maxi %i, %j signed : !indices
      %near = mini %i, %j signed : !indices
      %live = cmpi less_than %far, %ns, signed : !indices -> !mask
      %row_start = muli %near, %ns : !indices
      %index = addi %row_start, %far : !indices
      %pair = muli %index, %twos : !indices
      %re_at = offset %as, %pair : !pointers, !indices -> !pointers
      %im_at = offset %re_at, %ones : !pointers, !indices -> !pointers
      %left_re, %t0 = load_ptr_tko weak %re_at, %live, %zeros
          : !pointers, !mask, !square -> !square, token
      %stored_im, %t1 = load_ptr_tko weak %im_at, %live, %zeros
          : !pointers, !mask, !square -> !square, token
      %above = cmpi less_than %i, %j, signed : !indices -> !mask
      %below = cmpi greater_than %i, %j, signed : !indices -> !mask
      %conjugate_im = negf %stored_im : !square
      %mirrored_im = select %below, %conjugate_im, %zeros : !mask, !square
      %left_im = select %above, %stored_im, %mirrored_im : !mask, !square

      %x_pairs, %t2 = load_view_tko weak %x_tiles[%step, %c0] : !x_tiles, tile<i32> -> !pairs, token
      %x_re = extract %x_pairs[%c0, %c0] : !pairs -> !part
      %x_im = extract %x_pairs[%c0, %c1] : !pairs -> !part
      %across_re = reshape %x_re : !part -> tile<1x16xf32>
      %across_im = reshape %x_im : !part -> tile<1x16xf32>
      %right_re = broadcast %across_re : tile<1x16xf32> -> !square
      %right_im = broadcast %across_im : tile<1x16xf32> -> !square

      %term_rr = mulf %left_re, %right_re : !square
      %term_ii = mulf %left_im, %right_im : !square
      %term_ri = mulf %left_re, %right_im : !square
      %term_re = subf %term_rr, %term_ii : !square
      %term_im = fma %left_im, %right_re, %term_ri : !square
      %next_re = addf %partial_re, %term_re : !square
      %next_im = addf %partial_im, %term_im : !square
      continue %next_re, %next_im : !square, !square
    }
    %folded_re = reduce %lanes_re dim=1 identities=[0.0 : f32] : !square -> tile<16xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %folded_im = reduce %lanes_im dim=1 identities=[0.0 : f32] : !square -> tile<16xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %sum_re = reshape %folded_re : tile<16xf32> -> !part
    %sum_im = reshape %folded_im : tile<16xf32> -> !part
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas_re = broadcast %alpha1 : tile<1x1xf32> -> tile<16x1xf32>
    %alpha_im1 = reshape %alpha_im : tile<f32> -> tile<1x1xf32>
    %alphas_im = broadcast %alpha_im1 : tile<1x1xf32> -> tile<16x1xf32>
    %scaled_rr = mulf %alphas_re, %sum_re : !part
    %scaled_ii = mulf %alphas_im, %sum_im : !part
    %scaled_ri = mulf %alphas_re, %sum_im : !part
    %scaled_re = subf %scaled_rr, %scaled_ii : !part
    %scaled_im = fma %alphas_im, %sum_re, %scaled_ri : !part
    %scaled = cat %scaled_re, %scaled_im dim = 1 : !part, !part -> !pairs

    %zero = constant <f32: 0.0> : tile<f32>
    %has_re = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %has_im = cmpf not_equal unordered %beta_im, %zero : tile<f32> -> tile<i1>
    %reads_y = ori %has_re, %has_im : tile<i1>
    %result, %ready = if %reads_y -> (!pairs, token) {
      %old, %read = load_view_tko weak %y_tiles[%row, %c0] : !y_tiles, tile<i32> -> !pairs, token
      %old_re = extract %old[%c0, %c0] : !pairs -> !part
      %old_im = extract %old[%c0, %c1] : !pairs -> !part
      %beta1 = reshape %beta : tile<f32> -> tile<1x1xf32>
      %betas_re = broadcast %beta1 : tile<1x1xf32> -> tile<16x1xf32>
      %beta_im1 = reshape %beta_im : tile<f32> -> tile<1x1xf32>
      %betas_im = broadcast %beta_im1 : tile<1x1xf32> -> tile<16x1xf32>
      %kept_rr = mulf %betas_re, %old_re : !part
      %kept_ii = mulf %betas_im, %old_im : !part
      %kept_ri = mulf %betas_re, %old_im : !part
      %kept_re = subf %kept_rr, %kept_ii : !part
      %kept_im = fma %betas_im, %old_re, %kept_ri : !part
      %kept = cat %kept_re, %kept_im dim = 1 : !part, !part -> !pairs
      %updated = addf %scaled, %kept : !pairs
      yield %updated, %read : !pairs, token
    } else {
      %unordered = make_token : token
      yield %scaled, %unordered : !pairs, token
    }
    %stored = store_view_tko weak %result, %y_tiles[%row, %c0] token = %ready
        : !pairs, !y_tiles, tile<i32> -> token
    return
  }
}
