// x = alpha x, in place. The token puts the store after the load.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xf32>

cuda_tile.module @blas {
  entry @scal(%x: tile<ptr<f32>>, %n: tile<i32>, %alpha: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %read = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !values, token
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<128xf32>
    %scaled = mulf %alphas, %value : !values
    %stored = store_view_tko weak %scaled, %x_tiles[%block] token = %read
        : !values, !tiles, tile<i32> -> token
    return
  }
}
