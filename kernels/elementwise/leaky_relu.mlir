// out = alpha x where x < 0, else x. The comparison is ordered, so a NaN and -0 pass through.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @leaky_relu(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %alpha: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %slope = broadcast %alpha1 : tile<1xf32> -> !run
    %leaked = mulf %value, %slope : !run
    %zeros = constant <f32: 0.0> : !run
    %is_negative = cmpf less_than ordered %value, %zeros : !run -> tile<128xi1>
    %result = select %is_negative, %leaked, %value : tile<128xi1>, !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %result, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
