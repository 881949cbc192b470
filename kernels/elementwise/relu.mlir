// out = max(x, 0) over n lanes of f16, through views.
!vector = !cuda_tile.tensor_view<?xf16, strides=[1]>
!tiles = !cuda_tile.partition_view<tile=(128), !vector>

cuda_tile.module @elementwise {
  entry @relu(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles

    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> tile<128xf16>, token
    %zero = constant <f16: 0.0> : tile<128xf16>
    %positive = maxf %value, %zero : tile<128xf16>
    %t1 = store_view_tko weak %positive, %out_tiles[%block] : tile<128xf16>, !tiles, tile<i32> -> token
    return
  }
}
