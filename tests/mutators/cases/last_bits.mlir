// What only exact results, NaNs and subnormals show. Each result goes to its own row of `out`.
!in = tensor_view<8xf32, strides=[1]>
!in_tiles = partition_view<tile=(8), !in>
!out = tensor_view<40xf32, strides=[1]>
!out_tiles = partition_view<tile=(8), !out>
!row = tile<8xf32>

cuda_tile.module @m {
  entry @last_bits(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %c3 = constant <i32: 3> : tile<i32>
    %c4 = constant <i32: 4> : tile<i32>
    %a_view = make_tensor_view %a, shape = [8], strides = [1] : !in
    %a_tiles = make_partition_view %a_view : !in_tiles
    %b_view = make_tensor_view %b, shape = [8], strides = [1] : !in
    %b_tiles = make_partition_view %b_view : !in_tiles
    %out_view = make_tensor_view %out, shape = [40], strides = [1] : !out
    %out_tiles = make_partition_view %out_view : !out_tiles

    %x, %x_read = load_view_tko weak %a_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    %y, %y_read = load_view_tko weak %b_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    // fires: rounding-mode-changed, ftz-toggled
    %sum = addf %x, %y : !row
    // fires: rounding-mode-changed
    %half = ftof %x : !row -> tile<8xf16>
    // fires: rounding-step-dropped
    %rounded = ftof %half : tile<8xf16> -> !row
    // fires: approx-math
    %quotient = divf %x, %y : !row
    // fires: cmpf-ordering-flipped
    %less = cmpf less_than ordered %x, %y : !row -> tile<8xi1>
    %chosen = select %less, %sum, %y : tile<8xi1>, !row
    // fires: nan-propagation-toggled
    %larger = maxf %x, %y : !row

    %t0 = store_view_tko weak %sum, %out_tiles[%c0] : !row, !out_tiles, tile<i32> -> token
    %t1 = store_view_tko weak %rounded, %out_tiles[%c1] : !row, !out_tiles, tile<i32> -> token
    %t2 = store_view_tko weak %quotient, %out_tiles[%c2] : !row, !out_tiles, tile<i32> -> token
    %t3 = store_view_tko weak %chosen, %out_tiles[%c3] : !row, !out_tiles, tile<i32> -> token
    %t4 = store_view_tko weak %larger, %out_tiles[%c4] : !row, !out_tiles, tile<i32> -> token
    return
  }
}
