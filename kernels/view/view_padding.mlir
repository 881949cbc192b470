// Reads n floats under each of the five paddings, and stores out_n lanes of each reading.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!zero_padded = partition_view<tile=(128), padding_value = zero, !vector>
!neg_zero_padded = partition_view<tile=(128), padding_value = neg_zero, !vector>
!nan_padded = partition_view<tile=(128), padding_value = nan, !vector>
!pos_inf_padded = partition_view<tile=(128), padding_value = pos_inf, !vector>
!neg_inf_padded = partition_view<tile=(128), padding_value = neg_inf, !vector>

cuda_tile.module @view {
  entry @view_padding(%x: tile<ptr<f32>>, %zero: tile<ptr<f32>>, %neg_zero: tile<ptr<f32>>,
                      %nan: tile<ptr<f32>>, %pos_inf: tile<ptr<f32>>, %neg_inf: tile<ptr<f32>>,
                      %n: tile<i32>, %out_n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector

    %zero_padded = make_partition_view %x_vector : !zero_padded
    %with_zero, %zero_read = load_view_tko weak %zero_padded[%block] : !zero_padded, tile<i32> -> !run, token
    %zero_vector = make_tensor_view %zero, shape = [%out_n], strides = [1] : tile<i32> -> !vector
    %zero_tiles = make_partition_view %zero_vector : !tiles
    %t0 = store_view_tko weak %with_zero, %zero_tiles[%block] : !run, !tiles, tile<i32> -> token

    %neg_zero_padded = make_partition_view %x_vector : !neg_zero_padded
    %with_neg_zero, %neg_zero_read = load_view_tko weak %neg_zero_padded[%block]
        : !neg_zero_padded, tile<i32> -> !run, token
    %neg_zero_vector = make_tensor_view %neg_zero, shape = [%out_n], strides = [1] : tile<i32> -> !vector
    %neg_zero_tiles = make_partition_view %neg_zero_vector : !tiles
    %t1 = store_view_tko weak %with_neg_zero, %neg_zero_tiles[%block] : !run, !tiles, tile<i32> -> token

    %nan_padded = make_partition_view %x_vector : !nan_padded
    %with_nan, %nan_read = load_view_tko weak %nan_padded[%block] : !nan_padded, tile<i32> -> !run, token
    %nan_vector = make_tensor_view %nan, shape = [%out_n], strides = [1] : tile<i32> -> !vector
    %nan_tiles = make_partition_view %nan_vector : !tiles
    %t2 = store_view_tko weak %with_nan, %nan_tiles[%block] : !run, !tiles, tile<i32> -> token

    %pos_inf_padded = make_partition_view %x_vector : !pos_inf_padded
    %with_pos_inf, %pos_inf_read = load_view_tko weak %pos_inf_padded[%block]
        : !pos_inf_padded, tile<i32> -> !run, token
    %pos_inf_vector = make_tensor_view %pos_inf, shape = [%out_n], strides = [1] : tile<i32> -> !vector
    %pos_inf_tiles = make_partition_view %pos_inf_vector : !tiles
    %t3 = store_view_tko weak %with_pos_inf, %pos_inf_tiles[%block] : !run, !tiles, tile<i32> -> token

    %neg_inf_padded = make_partition_view %x_vector : !neg_inf_padded
    %with_neg_inf, %neg_inf_read = load_view_tko weak %neg_inf_padded[%block]
        : !neg_inf_padded, tile<i32> -> !run, token
    %neg_inf_vector = make_tensor_view %neg_inf, shape = [%out_n], strides = [1] : tile<i32> -> !vector
    %neg_inf_tiles = make_partition_view %neg_inf_vector : !tiles
    %t4 = store_view_tko weak %with_neg_inf, %neg_inf_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
