// out = (a + b) a - b in f16, rounded after each of the three steps.
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf16>

cuda_tile.module @dtype {
  entry @f16_ops(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %out: tile<ptr<f16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %left, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> !run, token
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %right, %t1 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> !run, token

    %sum = addf %left, %right : !run
    %product = mulf %sum, %left : !run
    %result = subf %product, %right : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %result, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
