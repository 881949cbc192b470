// out = x s, where s is a float argument.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @control {
  entry @scalar_scale(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %s: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token
    %s1 = reshape %s : tile<f32> -> tile<1xf32>
    %factors = broadcast %s1 : tile<1xf32> -> !run
    %scaled = mulf %value, %factors : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %scaled, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
