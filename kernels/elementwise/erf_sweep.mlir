// erf(x) by Abramowitz and Stegun 7.1.26: for x >= 0, erfc(x) is exp(-x^2) times a polynomial in
// t = 1 / (1 + p x). The sign of x is copied on at the end.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!bits = tile<128xi32>

cuda_tile.module @elementwise {
  entry @erf_sweep(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token
    %distance = absf %value : !run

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
    %magnitude = subf %ones, %erfc : !run

    %value_bits = bitcast %value : !run -> !bits
    %distance_bits = bitcast %distance : !run -> !bits
    %sign = xori %value_bits, %distance_bits : !bits
    %magnitude_bits = bitcast %magnitude : !run -> !bits
    %signed_bits = ori %magnitude_bits, %sign : !bits
    %result = bitcast %signed_bits : !bits -> !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
