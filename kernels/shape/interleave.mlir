// out = a[0], b[0], a[1], b[1] and so on: the two tiles are joined as the columns of a matrix.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!pairs = tensor_view<?x2xf32, strides=[2,1]>
!pair_tiles = partition_view<tile=(128x2), !pairs>
!run = tile<128xf32>
!column = tile<128x1xf32>

cuda_tile.module @shape {
  entry @interleave(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %even, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> !run, token
    %odd, %t1 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> !run, token

    %left = reshape %even : !run -> !column
    %right = reshape %odd : !run -> !column
    %woven = cat %left, %right dim = 1 : !column, !column -> tile<128x2xf32>

    %c0 = constant <i32: 0> : tile<i32>
    %out_pairs = make_tensor_view %out, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !pairs
    %out_tiles = make_partition_view %out_pairs : !pair_tiles
    %t2 = store_view_tko weak %woven, %out_tiles[%block, %c0]
        : tile<128x2xf32>, !pair_tiles, tile<i32> -> token
    return
  }
}
