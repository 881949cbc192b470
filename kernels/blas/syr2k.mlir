// c = alpha (a^T b + b^T a) + beta c, in the upper triangle of c, with bf16 factors and an f32 sum.
// The rows of a and b are lda and ldb apart. Each block makes one 16 by 16 tile, and a mask keeps
// it off the other triangle. alpha must not be 0, and a beta of 0 does not read c.
!factor = tensor_view<?x?xbf16, strides=[?,1]>
!left_tiles = partition_view<tile=(16x16), padding_value = zero, !factor, dim_map=[1, 0]>
!right_tiles = partition_view<tile=(16x16), padding_value = zero, !factor>
!operand = tile<16x16xbf16>
!square = tile<16x16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @blas {
  entry @syr2k(%a: tile<ptr<bf16>>, %b: tile<ptr<bf16>>, %c: tile<ptr<f32>>, %n: tile<i32>,
               %k: tile<i32>, %lda: tile<i32>, %ldb: tile<i32>, %alpha: tile<f32>,
               %beta: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %outside = cmpi greater_than %row, %column, signed : tile<i32> -> tile<i1>
    if %outside {
      return
    }

    %a_factor = make_tensor_view %a, shape = [%k, %n], strides = [%lda, 1] : tile<i32> -> !factor
    %a_left = make_partition_view %a_factor : !left_tiles
    %a_right = make_partition_view %a_factor : !right_tiles
    %b_factor = make_tensor_view %b, shape = [%k, %n], strides = [%ldb, 1] : tile<i32> -> !factor
    %b_left = make_partition_view %b_factor : !left_tiles
    %b_right = make_partition_view %b_factor : !right_tiles
    %steps, %columns = get_index_space_shape %a_right : !right_tiles -> tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !square
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!square) {
      %a_down, %t0 = load_view_tko weak %a_left[%row, %step]
          : !left_tiles, tile<i32> -> !operand, token
      %b_down, %t1 = load_view_tko weak %b_left[%row, %step]
          : !left_tiles, tile<i32> -> !operand, token
      %a_across, %t2 = load_view_tko weak %a_right[%step, %column]
          : !right_tiles, tile<i32> -> !operand, token
      %b_across, %t3 = load_view_tko weak %b_right[%step, %column]
          : !right_tiles, tile<i32> -> !operand, token
      %half = mmaf %a_down, %b_across, %partial : !operand, !operand, !square
      %next = mmaf %b_down, %a_across, %half : !operand, !operand, !square
      continue %next : !square
    }
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas = broadcast %alpha1 : tile<1x1xf32> -> tile<16x16xf32>
    %scaled = mulf %alphas, %sum : !square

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
    %c_at = offset %cs, %index : !pointers, !indices -> !pointers

    %zero = constant <f32: 0.0> : tile<f32>
    %reads_c = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result, %ready = if %reads_c -> (!square, token) {
      %old, %read = load_ptr_tko weak %c_at, %live : !pointers, !mask -> !square, token
      %beta1 = reshape %beta : tile<f32> -> tile<1x1xf32>
      %betas = broadcast %beta1 : tile<1x1xf32> -> tile<16x16xf32>
      %updated = fma %betas, %old, %scaled : !square
      yield %updated, %read : !square, token
    } else {
      %unordered = make_token : token
      yield %scaled, %unordered : !square, token
    }
    %stored = store_ptr_tko weak %c_at, %result, %live token = %ready
        : !pointers, !square, !mask -> token
    return
  }
}
