// The control for global_table: it adds x to two tables that come as buffers, and has no global.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!results = tensor_view<2x?xf32, strides=[?,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @storage {
  entry @global_ctl(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %x: tile<ptr<f32>>,
                    %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [2, %n], strides = [%n, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %a_entry, %t1 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> !run, token
    %a_sum = addf %a_entry, %value : !run
    %c0 = constant <i32: 0> : tile<i32>
    %a_sum_row = reshape %a_sum : !run -> tile<1x128xf32>
    %t2 = store_view_tko weak %a_sum_row, %out_tiles[%c0, %block]
        : tile<1x128xf32>, !segments, tile<i32> -> token

    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %b_entry, %t3 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> !run, token
    %b_sum = addf %b_entry, %value : !run
    %c1 = constant <i32: 1> : tile<i32>
    %b_sum_row = reshape %b_sum : !run -> tile<1x128xf32>
    %t4 = store_view_tko weak %b_sum_row, %out_tiles[%c1, %block]
        : tile<1x128xf32>, !segments, tile<i32> -> token
    return
  }
}
