// out = 2 x over a dense matrix, taken as one run of lanes. The bound of the mask is what
// get_tensor_shape says of a view with run-time extents.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!run = tile<128xf32>
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<f32>>

cuda_tile.module @view {
  entry @masked_double(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %rows: tile<i32>,
                       %cols: tile<i32>) {
    %matrix = make_tensor_view %x, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %height, %breadth = get_tensor_shape %matrix : !matrix -> tile<i32>
    %limit = muli %height, %breadth : tile<i32>

    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 128> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %limit1 = reshape %limit : tile<i32> -> tile<1xi32>
    %ends = broadcast %limit1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %ends, signed : !words -> !flags
    %x1 = reshape %x : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_base = broadcast %x1 : tile<1xptr<f32>> -> !pointers
    %x_at = offset %x_base, %index : !pointers, !words -> !pointers
    %value, %t0 = load_ptr_tko weak %x_at, %live : !pointers, !flags -> !run, token
    %doubled = addf %value, %value : !run
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %index : !pointers, !words -> !pointers
    %t1 = store_ptr_tko weak %out_at, %doubled, %live : !pointers, !run, !flags -> token
    return
  }
}
