// For each block of 128 lanes, x to the power n, then to the power of n's low byte. fpowi reads an
// exponent of any width as signed, so 200 is -56 there.
!bases = tensor_view<?x128xf64, strides=[128,1]>
!powers = tensor_view<?x128xi32, strides=[128,1]>
!matrix = tensor_view<?x256xf64, strides=[256,1]>
!x_tiles = partition_view<tile=(1x128), !bases>
!n_tiles = partition_view<tile=(1x128), !powers>
!out_tiles = partition_view<tile=(1x128), !matrix>
!row = tile<1x128xf64>

cuda_tile.module @elementwise {
  entry @powi_sweep(%x: tile<ptr<f64>>, %n: tile<ptr<i32>>, %out: tile<ptr<f64>>,
                    %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_bases = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !bases
    %x_tiles = make_partition_view %x_bases : !x_tiles
    %n_powers = make_tensor_view %n, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !powers
    %n_tiles = make_partition_view %n_powers : !n_tiles
    %base, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !x_tiles, tile<i32> -> !row, token
    %exponent, %t1 = load_view_tko weak %n_tiles[%block, %c0]
        : !n_tiles, tile<i32> -> tile<1x128xi32>, token

    %power = fpowi %base, %exponent : !row, tile<1x128xi32>
    %byte = trunci %exponent : tile<1x128xi32> -> tile<1x128xi8>
    %byte_power = fpowi %base, %byte : !row, tile<1x128xi8>

    %out_matrix = make_tensor_view %out, shape = [%blocks, 256], strides = [256, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %t2 = store_view_tko weak %power, %out_tiles[%block, %c0] : !row, !out_tiles, tile<i32> -> token
    %t3 = store_view_tko weak %byte_power, %out_tiles[%block, %c1]
        : !row, !out_tiles, tile<i32> -> token
    return
  }
}
