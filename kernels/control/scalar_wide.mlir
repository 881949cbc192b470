// Arguments of 64 bits: out_f = xf a in f64, and out_i = xi + k in i64, wrapping.
!real_vector = tensor_view<?xf64, strides=[1]>
!real_tiles = partition_view<tile=(128), !real_vector>
!reals = tile<128xf64>
!integer_vector = tensor_view<?xi64, strides=[1]>
!integer_tiles = partition_view<tile=(128), !integer_vector>
!integers = tile<128xi64>

cuda_tile.module @control {
  entry @scalar_wide(%xf: tile<ptr<f64>>, %xi: tile<ptr<i64>>, %out_f: tile<ptr<f64>>,
                     %out_i: tile<ptr<i64>>, %n: tile<i32>, %a: tile<f64>, %k: tile<i64>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %xf_vector = make_tensor_view %xf, shape = [%n], strides = [1] : tile<i32> -> !real_vector
    %xf_tiles = make_partition_view %xf_vector : !real_tiles
    %real, %t0 = load_view_tko weak %xf_tiles[%block] : !real_tiles, tile<i32> -> !reals, token
    %a1 = reshape %a : tile<f64> -> tile<1xf64>
    %factors = broadcast %a1 : tile<1xf64> -> !reals
    %scaled = mulf %real, %factors : !reals
    %out_f_vector = make_tensor_view %out_f, shape = [%n], strides = [1] : tile<i32> -> !real_vector
    %out_f_tiles = make_partition_view %out_f_vector : !real_tiles
    %t1 = store_view_tko weak %scaled, %out_f_tiles[%block] : !reals, !real_tiles, tile<i32> -> token

    %xi_vector = make_tensor_view %xi, shape = [%n], strides = [1] : tile<i32> -> !integer_vector
    %xi_tiles = make_partition_view %xi_vector : !integer_tiles
    %integer, %t2 = load_view_tko weak %xi_tiles[%block] : !integer_tiles, tile<i32> -> !integers, token
    %k1 = reshape %k : tile<i64> -> tile<1xi64>
    %addends = broadcast %k1 : tile<1xi64> -> !integers
    %sum = addi %integer, %addends : !integers
    %out_i_vector = make_tensor_view %out_i, shape = [%n], strides = [1] : tile<i32> -> !integer_vector
    %out_i_tiles = make_partition_view %out_i_vector : !integer_tiles
    %t3 = store_view_tko weak %sum, %out_i_tiles[%block] : !integers, !integer_tiles, tile<i32> -> token
    return
  }
}
