// Float formulas and conversions. Each result goes to its own row of `out`.
!in = tensor_view<8xf32, strides=[1]>
!in_tiles = partition_view<tile=(8), !in>
!out = tensor_view<48xf32, strides=[1]>
!out_tiles = partition_view<tile=(8), !out>
!row = tile<8xf32>

cuda_tile.module @m {
  entry @formula(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %c3 = constant <i32: 3> : tile<i32>
    %c4 = constant <i32: 4> : tile<i32>
    %c5 = constant <i32: 5> : tile<i32>
    %a_view = make_tensor_view %a, shape = [8], strides = [1] : !in
    %a_tiles = make_partition_view %a_view : !in_tiles
    %b_view = make_tensor_view %b, shape = [8], strides = [1] : !in
    %b_tiles = make_partition_view %b_view : !in_tiles
    %out_view = make_tensor_view %out, shape = [48], strides = [1] : !out
    %out_tiles = make_partition_view %out_view : !out_tiles

    %x, %x_read = load_view_tko weak %a_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    %y, %y_read = load_view_tko weak %b_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    // fires: float-op-replaced, operands-swapped, operand-dropped
    %difference = subf %x, %y : !row
    %scale = constant <f32: 1.5> : !row
    // fires: constant-perturbed, operand-dropped, float-op-replaced
    %scaled = fma %x, %scale, %y : !row
    // fires: unary-dropped, math-fn-replaced
    %root = sqrt %y : !row
    // fires: remf-floored
    %remainder = remf %x, %y : !row
    %low = constant <f32: -128.0> : !row
    %high = constant <f32: 127.0> : !row
    %raised = maxf %x, %low : !row
    %clamped = minf %raised, %high : !row
    // fires: saturation-dropped, signedness-flipped
    %byte = ftoi %clamped signed : !row -> tile<8xi8>
    %quantised = itof %byte signed : tile<8xi8> -> !row
    %bits = bitcast %x : !row -> tile<8xi32>
    %magnitude_mask = constant <i32: 2147483647> : tile<8xi32>
    %magnitude_bits = andi %bits, %magnitude_mask : tile<8xi32>
    // fires: bitcast-as-convert
    %magnitude = bitcast %magnitude_bits : tile<8xi32> -> !row

    // fires: result-narrowed, stale-output-read
    %t0 = store_view_tko weak %difference, %out_tiles[%c0] : !row, !out_tiles, tile<i32> -> token
    %t1 = store_view_tko weak %scaled, %out_tiles[%c1] : !row, !out_tiles, tile<i32> -> token
    %t2 = store_view_tko weak %root, %out_tiles[%c2] : !row, !out_tiles, tile<i32> -> token
    %t3 = store_view_tko weak %remainder, %out_tiles[%c3] : !row, !out_tiles, tile<i32> -> token
    %t4 = store_view_tko weak %quantised, %out_tiles[%c4] : !row, !out_tiles, tile<i32> -> token
    %t5 = store_view_tko weak %magnitude, %out_tiles[%c5] : !row, !out_tiles, tile<i32> -> token
    return
  }
}
