// Reverses an even number of values in place. Lane i exchanges x[i] and x[n - 1 - i], so the grid
// covers the first half. Each store waits for the load of the element that it overwrites.
!words = tile<64xi32>
!flags = tile<64xi1>
!pointers = tile<64xptr<f32>>
!run = tile<64xf32>

cuda_tile.module @shape {
  entry @reverse(%x: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 64> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %front = addi %firsts, %lane : !words
    %c1 = constant <i32: 1> : tile<i32>
    %last = subi %n, %c1 : tile<i32>
    %last1 = reshape %last : tile<i32> -> tile<1xi32>
    %lasts = broadcast %last1 : tile<1xi32> -> !words
    %back = subi %lasts, %front : !words
    %half = shri %n, %c1 signed : tile<i32>
    %half1 = reshape %half : tile<i32> -> tile<1xi32>
    %halves = broadcast %half1 : tile<1xi32> -> !words
    %live = cmpi less_than %front, %halves, signed : !words -> !flags

    %x1 = reshape %x : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_base = broadcast %x1 : tile<1xptr<f32>> -> !pointers
    %front_at = offset %x_base, %front : !pointers, !words -> !pointers
    %back_at = offset %x_base, %back : !pointers, !words -> !pointers
    %early, %front_read = load_ptr_tko weak %front_at, %live : !pointers, !flags -> !run, token
    %late, %back_read = load_ptr_tko weak %back_at, %live : !pointers, !flags -> !run, token
    %t0 = store_ptr_tko weak %front_at, %late, %live token = %front_read
        : !pointers, !run, !flags -> token
    %t1 = store_ptr_tko weak %back_at, %early, %live token = %back_read
        : !pointers, !run, !flags -> token
    return
  }
}
