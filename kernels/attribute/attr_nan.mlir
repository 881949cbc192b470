// What a NaN does to a comparison, a maximum and a minimum. Each block of 128 lanes fills sixteen
// segments: the six predicates ordered and then unordered, as 0 or 1; then max and min, each
// without and with propagate_nan.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!flags = tile<1x128xi1>
!results = tensor_view<?x2048xf32, strides=[2048,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_nan(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %left, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %y_matrix = make_tensor_view %y, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %y_tiles = make_partition_view %y_matrix : !rows
    %right, %t1 = load_view_tko weak %y_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 2048], strides = [2048, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %is_oeq = cmpf equal ordered %left, %right : !run -> !flags
    %oeq = itof %is_oeq unsigned : !flags -> !run
    %t2 = store_view_tko weak %oeq, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %is_one = cmpf not_equal ordered %left, %right : !run -> !flags
    %one = itof %is_one unsigned : !flags -> !run
    %c1 = constant <i32: 1> : tile<i32>
    %t3 = store_view_tko weak %one, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token

    %is_olt = cmpf less_than ordered %left, %right : !run -> !flags
    %olt = itof %is_olt unsigned : !flags -> !run
    %c2 = constant <i32: 2> : tile<i32>
    %t4 = store_view_tko weak %olt, %out_tiles[%block, %c2] : !run, !segments, tile<i32> -> token

    %is_ole = cmpf less_than_or_equal ordered %left, %right : !run -> !flags
    %ole = itof %is_ole unsigned : !flags -> !run
    %c3 = constant <i32: 3> : tile<i32>
    %t5 = store_view_tko weak %ole, %out_tiles[%block, %c3] : !run, !segments, tile<i32> -> token

    %is_ogt = cmpf greater_than ordered %left, %right : !run -> !flags
    %ogt = itof %is_ogt unsigned : !flags -> !run
    %c4 = constant <i32: 4> : tile<i32>
    %t6 = store_view_tko weak %ogt, %out_tiles[%block, %c4] : !run, !segments, tile<i32> -> token

    %is_oge = cmpf greater_than_or_equal ordered %left, %right : !run -> !flags
    %oge = itof %is_oge unsigned : !flags -> !run
    %c5 = constant <i32: 5> : tile<i32>
    %t7 = store_view_tko weak %oge, %out_tiles[%block, %c5] : !run, !segments, tile<i32> -> token

    %is_ueq = cmpf equal unordered %left, %right : !run -> !flags
    %ueq = itof %is_ueq unsigned : !flags -> !run
    %c6 = constant <i32: 6> : tile<i32>
    %t8 = store_view_tko weak %ueq, %out_tiles[%block, %c6] : !run, !segments, tile<i32> -> token

    %is_une = cmpf not_equal unordered %left, %right : !run -> !flags
    %une = itof %is_une unsigned : !flags -> !run
    %c7 = constant <i32: 7> : tile<i32>
    %t9 = store_view_tko weak %une, %out_tiles[%block, %c7] : !run, !segments, tile<i32> -> token

    %is_ult = cmpf less_than unordered %left, %right : !run -> !flags
    %ult = itof %is_ult unsigned : !flags -> !run
    %c8 = constant <i32: 8> : tile<i32>
    %t10 = store_view_tko weak %ult, %out_tiles[%block, %c8] : !run, !segments, tile<i32> -> token

    %is_ule = cmpf less_than_or_equal unordered %left, %right : !run -> !flags
    %ule = itof %is_ule unsigned : !flags -> !run
    %c9 = constant <i32: 9> : tile<i32>
    %t11 = store_view_tko weak %ule, %out_tiles[%block, %c9] : !run, !segments, tile<i32> -> token

    %is_ugt = cmpf greater_than unordered %left, %right : !run -> !flags
    %ugt = itof %is_ugt unsigned : !flags -> !run
    %c10 = constant <i32: 10> : tile<i32>
    %t12 = store_view_tko weak %ugt, %out_tiles[%block, %c10] : !run, !segments, tile<i32> -> token

    %is_uge = cmpf greater_than_or_equal unordered %left, %right : !run -> !flags
    %uge = itof %is_uge unsigned : !flags -> !run
    %c11 = constant <i32: 11> : tile<i32>
    %t13 = store_view_tko weak %uge, %out_tiles[%block, %c11] : !run, !segments, tile<i32> -> token

    %larger = maxf %left, %right : !run
    %c12 = constant <i32: 12> : tile<i32>
    %t14 = store_view_tko weak %larger, %out_tiles[%block, %c12] : !run, !segments, tile<i32> -> token

    %larger_or_nan = maxf %left, %right propagate_nan : !run
    %c13 = constant <i32: 13> : tile<i32>
    %t15 = store_view_tko weak %larger_or_nan, %out_tiles[%block, %c13] : !run, !segments, tile<i32> -> token

    %smaller = minf %left, %right : !run
    %c14 = constant <i32: 14> : tile<i32>
    %t16 = store_view_tko weak %smaller, %out_tiles[%block, %c14] : !run, !segments, tile<i32> -> token

    %smaller_or_nan = minf %left, %right propagate_nan : !run
    %c15 = constant <i32: 15> : tile<i32>
    %t17 = store_view_tko weak %smaller_or_nan, %out_tiles[%block, %c15] : !run, !segments, tile<i32> -> token
    return
  }
}
