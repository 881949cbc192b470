// One sweep of the five-point stencil: an interior point becomes the mean of its four neighbours,
// and the border is copied. Each block makes 16 by 16 points.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(16x16), !matrix>
!values = tile<16x16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @stencil {
  entry @jacobi(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %h: tile<i32>, %w: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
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
    %h1 = reshape %h : tile<i32> -> tile<1x1xi32>
    %hs = broadcast %h1 : tile<1x1xi32> -> !indices
    %w1 = reshape %w : tile<i32> -> tile<1x1xi32>
    %ws = broadcast %w1 : tile<1x1xi32> -> !indices
    %x1 = reshape %x : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %xs = broadcast %x1 : tile<1x1xptr<f32>> -> !pointers

    %origin = constant <i32: 0> : !indices
    %ones = constant <i32: 1> : !indices
    %last_i = subi %hs, %ones : !indices
    %last_j = subi %ws, %ones : !indices
    %has_up = cmpi greater_than %i, %origin, signed : !indices -> !mask
    %has_down = cmpi less_than %i, %last_i, signed : !indices -> !mask
    %has_left = cmpi greater_than %j, %origin, signed : !indices -> !mask
    %has_right = cmpi less_than %j, %last_j, signed : !indices -> !mask
    %inner_row = andi %has_up, %has_down : !mask
    %inner_column = andi %has_left, %has_right : !mask
    %interior = andi %inner_row, %inner_column : !mask

    %row_start = muli %i, %ws : !indices
    %index = addi %row_start, %j : !indices
    %up_index = subi %index, %ws : !indices
    %up_at = offset %xs, %up_index : !pointers, !indices -> !pointers
    %up, %t0 = load_ptr_tko weak %up_at, %interior : !pointers, !mask -> !values, token
    %down_index = addi %index, %ws : !indices
    %down_at = offset %xs, %down_index : !pointers, !indices -> !pointers
    %down, %t1 = load_ptr_tko weak %down_at, %interior : !pointers, !mask -> !values, token
    %left_index = subi %index, %ones : !indices
    %left_at = offset %xs, %left_index : !pointers, !indices -> !pointers
    %left, %t2 = load_ptr_tko weak %left_at, %interior : !pointers, !mask -> !values, token
    %right_index = addi %index, %ones : !indices
    %right_at = offset %xs, %right_index : !pointers, !indices -> !pointers
    %right, %t3 = load_ptr_tko weak %right_at, %interior : !pointers, !mask -> !values, token
    %two = addf %up, %down : !values
    %three = addf %two, %left : !values
    %four = addf %three, %right : !values
    %quarter = constant <f32: 0.25> : !values
    %mean = mulf %four, %quarter : !values

    %x_matrix = make_tensor_view %x, shape = [%h, %w], strides = [%w, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !tiles
    %centre, %t4 = load_view_tko weak %x_tiles[%row, %column] : !tiles, tile<i32> -> !values, token
    %result = select %interior, %mean, %centre : !mask, !values
    %out_matrix = make_tensor_view %out, shape = [%h, %w], strides = [%w, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %stored = store_view_tko weak %result, %out_tiles[%row, %column]
        : !values, !tiles, tile<i32> -> token
    return
  }
}
