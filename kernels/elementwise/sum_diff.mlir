// Two outputs from one pass: sum = a + b and diff = a - b.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @elementwise {
  entry @sum_diff(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %sum: tile<ptr<f32>>,
                  %diff: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %left, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> !run, token
    %right, %t1 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> !run, token

    %total = addf %left, %right : !run
    %gap = subf %left, %right : !run

    %sum_vector = make_tensor_view %sum, shape = [%n], strides = [1] : tile<i32> -> !vector
    %sum_tiles = make_partition_view %sum_vector : !tiles
    %diff_vector = make_tensor_view %diff, shape = [%n], strides = [1] : tile<i32> -> !vector
    %diff_tiles = make_partition_view %diff_vector : !tiles
    %t2 = store_view_tko weak %total, %sum_tiles[%block] : !run, !tiles, tile<i32> -> token
    %t3 = store_view_tko weak %gap, %diff_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
