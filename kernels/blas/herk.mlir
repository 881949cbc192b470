// c = alpha a a^H + beta c, in the upper triangle of c, for complex operands and a real alpha and
// beta. The diagonal comes out real. Each block makes one 16 by 16 tile, and a mask keeps it off
// the other triangle. alpha must not be 0, and a beta of 0 does not read c.
!factor = tensor_view<?x?x2xf32, strides=[?,2,1]>
!left_tiles = partition_view<tile=(16x8x2), padding_value = zero, !factor>
!right_tiles = partition_view<tile=(8x16x2), padding_value = zero, !factor, dim_map=[1, 0, 2]>
!left_pairs = tile<16x8x2xf32>
!right_pairs = tile<8x16x2xf32>
!left = tile<16x8xf32>
!right = tile<8x16xf32>
!square = tile<16x16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @blas {
  entry @herk(%a: tile<ptr<f32>>, %c: tile<ptr<f32>>, %n: tile<i32>, %k: tile<i32>,
              %alpha: tile<f32>, %beta: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %outside = cmpi greater_than %row, %column, signed : tile<i32> -> tile<i1>
    if %outside {
      return
    }

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %pitch = muli %k, %c2 : tile<i32>
    %a_factor = make_tensor_view %a, shape = [%n, %k, 2], strides = [%pitch, 2, 1]
        : tile<i32> -> !factor
    %a_left = make_partition_view %a_factor : !left_tiles
    %a_right = make_partition_view %a_factor : !right_tiles
    %rows, %steps, %one = get_index_space_shape %a_left : !left_tiles -> tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %sum_re, %sum_im = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%aa_re = %zeros, %aa_im = %zeros) -> (!square, !square) {
      %down, %t0 = load_view_tko weak %a_left[%row, %step, %c0]
          : !left_tiles, tile<i32> -> !left_pairs, token
      %down_re1 = extract %down[%c0, %c0, %c0] : !left_pairs -> tile<16x8x1xf32>
      %down_re = reshape %down_re1 : tile<16x8x1xf32> -> !left
      %down_im1 = extract %down[%c0, %c0, %c1] : !left_pairs -> tile<16x8x1xf32>
      %down_im = reshape %down_im1 : tile<16x8x1xf32> -> !left
      %across, %t1 = load_view_tko weak %a_right[%step, %column, %c0]
          : !right_tiles, tile<i32> -> !right_pairs, token
      %across_re1 = extract %across[%c0, %c0, %c0] : !right_pairs -> tile<8x16x1xf32>
      %across_re = reshape %across_re1 : tile<8x16x1xf32> -> !right
      %across_im1 = extract %across[%c0, %c0, %c1] : !right_pairs -> tile<8x16x1xf32>
      %across_im = reshape %across_im1 : tile<8x16x1xf32> -> !right
      // Four real products. In the real part, the conjugate cancels the minus of i times i.
      %a_conjugate_im = negf %across_im : !right
      %aa_half_re = mmaf %down_re, %across_re, %aa_re : !left, !right, !square
      %aa_next_re = mmaf %down_im, %across_im, %aa_half_re : !left, !right, !square
      %aa_half_im = mmaf %down_im, %across_re, %aa_im : !left, !right, !square
      %aa_next_im = mmaf %down_re, %a_conjugate_im, %aa_half_im : !left, !right, !square
      continue %aa_next_re, %aa_next_im : !square, !square
    }
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas = broadcast %alpha1 : tile<1x1xf32> -> tile<16x16xf32>
    %scaled_re = mulf %alphas, %sum_re : !square
    %scaled_im = mulf %alphas, %sum_im : !square

    %c16 = constant <i32: 16> : tile<i32>
    %lane = iota : tile<16xi32>
    %first_i = muli %row, %c16 : tile<i32>
    %first_i1 = reshape %first_i : tile<i32> -> tile<1xi32>
    %first_is = broadcast %first_i1 : tile<1xi32> -> tile<16xi32>
    %i_line = addi %first_is, %lane : tile<16xi32>
    %i_line1 = reshape %i_line : tile<16xi32> -> tile<16x1xi32>
    %i = broadcast %i_line1 : tile<16x1xi32> -> !indices
    %first_j = muli %column, %c16 : tile<i32>
    %first_j1 = reshape %first_j : tile<i32> -> tile<1xi32>
    %first_js = broadcast %first_j1 : tile<1xi32> -> tile<16xi32>
    %j_line = addi %first_js, %lane : tile<16xi32>
    %j_line1 = reshape %j_line : tile<16xi32> -> tile<1x16xi32>
    %j = broadcast %j_line1 : tile<1x16xi32> -> !indices
    %n1 = reshape %n : tile<i32> -> tile<1x1xi32>
    %ns = broadcast %n1 : tile<1x1xi32> -> !indices
    %in_triangle = cmpi less_than_or_equal %i, %j, signed : !indices -> !mask
    %in_matrix = cmpi less_than %j, %ns, signed : !indices -> !mask
    %live = andi %in_triangle, %in_matrix : !mask
    %row_start = muli %i, %ns : !indices
    %index = addi %row_start, %j : !indices
    %c_one = reshape %c : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %cs = broadcast %c_one : tile<1x1xptr<f32>> -> !pointers
    %ones = constant <i32: 1> : !indices
    %twos = constant <i32: 2> : !indices
    %pair = muli %index, %twos : !indices
    %re_at = offset %cs, %pair : !pointers, !indices -> !pointers
    %im_at = offset %re_at, %ones : !pointers, !indices -> !pointers

    %zero = constant <f32: 0.0> : tile<f32>
    %reads_c = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result_re, %total_im, %ready = if %reads_c -> (!square, !square, token) {
      %old_re, %read_re = load_ptr_tko weak %re_at, %live : !pointers, !mask -> !square, token
      %old_im, %read_im = load_ptr_tko weak %im_at, %live : !pointers, !mask -> !square, token
      %beta1 = reshape %beta : tile<f32> -> tile<1x1xf32>
      %betas = broadcast %beta1 : tile<1x1xf32> -> tile<16x16xf32>
      %updated_re = fma %betas, %old_re, %scaled_re : !square
      %updated_im = fma %betas, %old_im, %scaled_im : !square
      %read = join_tokens %read_re, %read_im : token
      yield %updated_re, %updated_im, %read : !square, !square, token
    } else {
      %unordered = make_token : token
      yield %scaled_re, %scaled_im, %unordered : !square, !square, token
    }
    %on_diagonal = cmpi equal %i, %j, signed : !indices -> !mask
    %result_im = select %on_diagonal, %zeros, %total_im : !mask, !square
    %stored_re = store_ptr_tko weak %re_at, %result_re, %live token = %ready
        : !pointers, !square, !mask -> token
    %stored_im = store_ptr_tko weak %im_at, %result_im, %live token = %ready
        : !pointers, !square, !mask -> token
    return
  }
}
