// The augmented normal equations a = [x^T x, x^T y, 0]. A block makes 8 columns of one row of a,
// and adds the samples in order.
!run = tile<8xf64>
!lanes = tile<8xi32>
!mask = tile<8xi1>
!pointers = tile<8xptr<f64>>

cuda_tile.module @learning {
  entry @ols_gram(%x: tile<ptr<f64>>, %y: tile<ptr<f64>>, %a: tile<ptr<f64>>, %n: tile<i32>,
                  %f: tile<i32>, %w: tile<i32>) {
    %row, %part, %bz = get_tile_block_id : tile<i32>
    %c8 = constant <i32: 8> : tile<i32>
    %start = muli %part, %c8 : tile<i32>
    %start1 = reshape %start : tile<i32> -> tile<1xi32>
    %starts = broadcast %start1 : tile<1xi32> -> !lanes
    %lane = iota : !lanes
    %column = addi %starts, %lane : !lanes
    %f1 = reshape %f : tile<i32> -> tile<1xi32>
    %features = broadcast %f1 : tile<1xi32> -> !lanes
    %is_feature = cmpi less_than %column, %features, signed : !lanes -> !mask
    %is_target = cmpi equal %column, %features, signed : !lanes -> !mask

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f64: 0.0> : !run
    %sum = for %i in (%c0 to %n, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (!run) {
      %earlier = muli %i, %f : tile<i32>
      %sample = offset %x, %earlier : tile<ptr<f64>>, tile<i32> -> tile<ptr<f64>>
      %left_at = offset %sample, %row : tile<ptr<f64>>, tile<i32> -> tile<ptr<f64>>
      %left, %t0 = load_ptr_tko weak %left_at : tile<ptr<f64>> -> tile<f64>, token
      %left1 = reshape %left : tile<f64> -> tile<1xf64>
      %lefts = broadcast %left1 : tile<1xf64> -> !run

      // What follows the features is the padding of their load.
      %target_at = offset %y, %i : tile<ptr<f64>>, tile<i32> -> tile<ptr<f64>>
      %target, %t1 = load_ptr_tko weak %target_at : tile<ptr<f64>> -> tile<f64>, token
      %target1 = reshape %target : tile<f64> -> tile<1xf64>
      %targets = broadcast %target1 : tile<1xf64> -> !run
      %rest = select %is_target, %targets, %zeros : !mask, !run
      %sample1 = reshape %sample : tile<ptr<f64>> -> tile<1xptr<f64>>
      %sample_base = broadcast %sample1 : tile<1xptr<f64>> -> !pointers
      %right_at = offset %sample_base, %column : !pointers, !lanes -> !pointers
      %right, %t2 = load_ptr_tko weak %right_at, %is_feature, %rest
          : !pointers, !mask, !run -> !run, token
      %next = fma %lefts, %right, %partial : !run
      continue %next : !run
    }

    %w1 = reshape %w : tile<i32> -> tile<1xi32>
    %widths = broadcast %w1 : tile<1xi32> -> !lanes
    %inside = cmpi less_than %column, %widths, signed : !lanes -> !mask
    %above = muli %row, %w : tile<i32>
    %a_row = offset %a, %above : tile<ptr<f64>>, tile<i32> -> tile<ptr<f64>>
    %a_row1 = reshape %a_row : tile<ptr<f64>> -> tile<1xptr<f64>>
    %a_row_base = broadcast %a_row1 : tile<1xptr<f64>> -> !pointers
    %a_at = offset %a_row_base, %column : !pointers, !lanes -> !pointers
    %t3 = store_ptr_tko weak %a_at, %sum, %inside : !pointers, !run, !mask -> token
    return
  }
}
