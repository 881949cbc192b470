// out = x[0] gelu(x[1]), with the exact GELU, which is max(g, 0) - |g| erfc(|g| / sqrt 2) / 2.
// erfc is by Abramowitz and Stegun 7.1.26.
!halves = tensor_view<2x?xf32, strides=[?,1]>
!half_tiles = partition_view<tile=(1x128), !halves>
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!row = tile<1x128xf32>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @geglu(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_halves = make_tensor_view %x, shape = [2, %n], strides = [%n, 1] : tile<i32> -> !halves
    %x_tiles = make_partition_view %x_halves : !half_tiles
    %value_row, %t0 = load_view_tko weak %x_tiles[%c0, %block]
        : !half_tiles, tile<i32> -> !row, token
    %gate_row, %t1 = load_view_tko weak %x_tiles[%c1, %block]
        : !half_tiles, tile<i32> -> !row, token
    %value = reshape %value_row : !row -> !run
    %gate = reshape %gate_row : !row -> !run
    %size = absf %gate : !run
    %root_half = constant <f32: 0.70710678> : !run
    %distance = mulf %size, %root_half : !run

    %ones = constant <f32: 1.0> : !run
    %p = constant <f32: 0.3275911> : !run
    %spread = fma %p, %distance, %ones : !run
    %t = divf %ones, %spread : !run
    %a1 = constant <f32: 0.254829592> : !run
    %a2 = constant <f32: -0.284496736> : !run
    %a3 = constant <f32: 1.421413741> : !run
    %a4 = constant <f32: -1.453152027> : !run
    %a5 = constant <f32: 1.061405429> : !run
    %from4 = fma %a5, %t, %a4 : !run
    %from3 = fma %from4, %t, %a3 : !run
    %from2 = fma %from3, %t, %a2 : !run
    %from1 = fma %from2, %t, %a1 : !run
    %polynomial = mulf %from1, %t : !run
    %square = mulf %distance, %distance : !run
    %exponent = negf %square : !run
    %bell = exp %exponent : !run
    %erfc = mulf %polynomial, %bell : !run

    %zeros = constant <f32: 0.0> : !run
    %one_half = constant <f32: 0.5> : !run
    %ramp = maxf %gate, %zeros : !run
    %tail = mulf %erfc, %one_half : !run
    %dip = mulf %size, %tail : !run
    %gelu = subf %ramp, %dip : !run
    %result = mulf %value, %gelu : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %result, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
