// The halves x1 and x2 of each row become x1 cos - x2 sin and x1 sin + x2 cos, by tables that every
// head shares. Each block turns 8 positions of one head, which has at most 32 pairs.
!patch = tile<8x32xf32>
!indices = tile<8x32xi32>
!mask = tile<8x32xi1>
!pointers = tile<8x32xptr<f32>>

cuda_tile.module @transformer {
  entry @rope(%x: tile<ptr<f32>>, %cos: tile<ptr<f32>>, %sin: tile<ptr<f32>>, %out: tile<ptr<f32>>,
              %s: tile<i32>, %half: tile<i32>) {
    %band, %head, %bz = get_tile_block_id : tile<i32>
    %c8 = constant <i32: 8> : tile<i32>
    %first = muli %band, %c8 : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1x1xi32>
    %firsts = broadcast %first1 : tile<1x1xi32> -> !indices
    %row = iota : tile<8xi32>
    %row1 = reshape %row : tile<8xi32> -> tile<8x1xi32>
    %rows = broadcast %row1 : tile<8x1xi32> -> !indices
    %position = addi %firsts, %rows : !indices
    %lane = iota : tile<32xi32>
    %lane1 = reshape %lane : tile<32xi32> -> tile<1x32xi32>
    %pair = broadcast %lane1 : tile<1x32xi32> -> !indices
    %s1 = reshape %s : tile<i32> -> tile<1x1xi32>
    %lengths = broadcast %s1 : tile<1x1xi32> -> !indices
    %half1 = reshape %half : tile<i32> -> tile<1x1xi32>
    %halves = broadcast %half1 : tile<1x1xi32> -> !indices
    %is_position = cmpi less_than %position, %lengths, signed : !indices -> !mask
    %is_pair = cmpi less_than %pair, %halves, signed : !indices -> !mask
    %inside = andi %is_position, %is_pair : !mask

    %table_row = muli %position, %halves : !indices
    %angle = addi %table_row, %pair : !indices
    %cos1 = reshape %cos : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %cos_base = broadcast %cos1 : tile<1x1xptr<f32>> -> !pointers
    %cos_at = offset %cos_base, %angle : !pointers, !indices -> !pointers
    %sin1 = reshape %sin : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %sin_base = broadcast %sin1 : tile<1x1xptr<f32>> -> !pointers
    %sin_at = offset %sin_base, %angle : !pointers, !indices -> !pointers
    %cosine, %t0 = load_ptr_tko weak %cos_at, %inside : !pointers, !mask -> !patch, token
    %sine, %t1 = load_ptr_tko weak %sin_at, %inside : !pointers, !mask -> !patch, token

    // A row of x is twice as long as a row of the tables.
    %c2 = constant <i32: 2> : tile<i32>
    %hd = muli %half, %c2 : tile<i32>
    %size = muli %s, %hd : tile<i32>
    %start = muli %head, %size : tile<i32>
    %element = addi %table_row, %angle : !indices
    %x_head = offset %x, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %x_head1 = reshape %x_head : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %x_head_base = broadcast %x_head1 : tile<1x1xptr<f32>> -> !pointers
    %low_at = offset %x_head_base, %element : !pointers, !indices -> !pointers
    %high_at = offset %low_at, %halves : !pointers, !indices -> !pointers
    %low, %t2 = load_ptr_tko weak %low_at, %inside : !pointers, !mask -> !patch, token
    %high, %t3 = load_ptr_tko weak %high_at, %inside : !pointers, !mask -> !patch, token

    %low_cos = mulf %low, %cosine : !patch
    %high_sin = mulf %high, %sine : !patch
    %new_low = subf %low_cos, %high_sin : !patch
    %low_sin = mulf %low, %sine : !patch
    %new_high = fma %high, %cosine, %low_sin : !patch

    %out_head = offset %out, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %out_head1 = reshape %out_head : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %out_head_base = broadcast %out_head1 : tile<1x1xptr<f32>> -> !pointers
    %out_low_at = offset %out_head_base, %element : !pointers, !indices -> !pointers
    %out_high_at = offset %out_low_at, %halves : !pointers, !indices -> !pointers
    %t4 = store_ptr_tko weak %out_low_at, %new_low, %inside : !pointers, !patch, !mask -> token
    %t5 = store_ptr_tko weak %out_high_at, %new_high, %inside : !pointers, !patch, !mask -> token
    return
  }
}
