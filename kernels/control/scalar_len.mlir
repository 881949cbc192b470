// Copies the lanes below n, of the 128 that each block covers. n is an argument that may be
// negative, which copies nothing, or beyond the grid, which copies all.
!run = tile<128xf32>
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<f32>>

cuda_tile.module @control {
  entry @scalar_len(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 128> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %ends, signed : !words -> !flags
    %x1 = reshape %x : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_base = broadcast %x1 : tile<1xptr<f32>> -> !pointers
    %x_at = offset %x_base, %index : !pointers, !words -> !pointers
    %value, %t0 = load_ptr_tko weak %x_at, %live : !pointers, !flags -> !run, token
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %index : !pointers, !words -> !pointers
    %t1 = store_ptr_tko weak %out_at, %value, %live : !pointers, !run, !flags -> token
    return
  }
}
