// f64 to i32, toward zero, into two segments. The saturating form takes any value. The plain form
// is undefined out of range, so only the lanes that fit are stored.
!matrix = tensor_view<?x128xf64, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!reals = tile<128xf64>
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<i32>>

cuda_tile.module @attribute {
  entry @attr_sat(%x: tile<ptr<f64>>, %out: tile<ptr<i32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %row, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> tile<1x128xf64>, token
    %value = reshape %row : tile<1x128xf64> -> !reals
    %pitch = constant <i32: 256> : tile<i32>
    %first = muli %block, %pitch : tile<i32>
    %own = offset %out, %first : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %lane = iota : !words
    %own1 = reshape %own : tile<ptr<i32>> -> tile<1xptr<i32>>
    %own_base = broadcast %own1 : tile<1xptr<i32>> -> !pointers
    %own_at = offset %own_base, %lane : !pointers, !words -> !pointers

    %clamped = ftoi %value signed saturating : !reals -> !words
    %t1 = store_ptr_tko weak %own_at, %clamped : !pointers, !words -> token

    %exact = ftoi %value signed saturating : !reals -> tile<128xi64>
    %widened = exti %clamped signed : !words -> tile<128xi64>
    %unclamped = cmpi equal %exact, %widened, signed : tile<128xi64> -> !flags
    %is_number = cmpf equal ordered %value, %value : !reals -> !flags
    %fits = andi %unclamped, %is_number : !flags
    %whole = ftoi %value signed : !reals -> !words
    %segment = constant <i32: 128> : !words
    %second_at = offset %own_at, %segment : !pointers, !words -> !pointers
    %t2 = store_ptr_tko weak %second_at, %whole, %fits : !pointers, !words, !flags -> token
    return
  }
}
