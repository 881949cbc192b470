// out = (x - mean) rsqrt(variance + eps) gamma + beta for each row. A block takes one row of at
// most 64 values, by pointers and a mask. The mean is taken in f64: its rounding in f32 would move a
// whole row of close values one way, and a product that follows would add that up.
!row = tile<64xf32>
!wide = tile<64xf64>
!lanes = tile<64xi32>
!mask = tile<64xi1>
!pointers = tile<64xptr<f32>>

cuda_tile.module @normalisation {
  entry @layer_norm(%x: tile<ptr<f32>>, %gamma: tile<ptr<f32>>, %beta: tile<ptr<f32>>,
                    %out: tile<ptr<f32>>, %d: tile<i32>, %eps: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %start = muli %row, %d : tile<i32>
    %lane = iota : !lanes
    %d1 = reshape %d : tile<i32> -> tile<1xi32>
    %widths = broadcast %d1 : tile<1xi32> -> !lanes
    %inside = cmpi less_than %lane, %widths, signed : !lanes -> !mask
    %zeros = constant <f32: 0.0> : !row
    %length = itof %d signed : tile<i32> -> tile<f32>

    %x_row = offset %x, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %x_row1 = reshape %x_row : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_row_base = broadcast %x_row1 : tile<1xptr<f32>> -> !pointers
    %x_at = offset %x_row_base, %lane : !pointers, !lanes -> !pointers
    %value, %t0 = load_ptr_tko weak %x_at, %inside, %zeros : !pointers, !mask, !row -> !row, token
    %wide_value = ftof %value : !row -> !wide
    %total = reduce %wide_value dim=0 identities=[0.0 : f64] : !wide -> tile<f64>
      (%p: tile<f64>, %q: tile<f64>) {
        %r = addf %p, %q : tile<f64>
        yield %r : tile<f64>
      }
    %wide_length = ftof %length : tile<f32> -> tile<f64>
    %mean = divf %total, %wide_length : tile<f64>
    %mean1 = reshape %mean : tile<f64> -> tile<1xf64>
    %means = broadcast %mean1 : tile<1xf64> -> !wide

    // A lane past the end would add the square of the mean.
    %wide_shifted = subf %wide_value, %means : !wide
    %shifted = ftof %wide_shifted : !wide -> !row
    %centred = select %inside, %shifted, %zeros : !mask, !row
    %square = mulf %centred, %centred : !row
    %energy = reduce %square dim=0 identities=[0.0 : f32] : !row -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %variance = divf %energy, %length : tile<f32>
    %floored = addf %variance, %eps : tile<f32>
    %factor = rsqrt %floored : tile<f32>
    %factor1 = reshape %factor : tile<f32> -> tile<1xf32>
    %factors = broadcast %factor1 : tile<1xf32> -> !row
    %unit = mulf %centred, %factors : !row

    %gamma1 = reshape %gamma : tile<ptr<f32>> -> tile<1xptr<f32>>
    %gamma_base = broadcast %gamma1 : tile<1xptr<f32>> -> !pointers
    %gamma_at = offset %gamma_base, %lane : !pointers, !lanes -> !pointers
    %gain, %t1 = load_ptr_tko weak %gamma_at, %inside : !pointers, !mask -> !row, token
    %beta1 = reshape %beta : tile<ptr<f32>> -> tile<1xptr<f32>>
    %beta_base = broadcast %beta1 : tile<1xptr<f32>> -> !pointers
    %beta_at = offset %beta_base, %lane : !pointers, !lanes -> !pointers
    %shift, %t2 = load_ptr_tko weak %beta_at, %inside : !pointers, !mask -> !row, token
    %result = fma %unit, %gain, %shift : !row

    %out_row = offset %out, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %out_row1 = reshape %out_row : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_row_base = broadcast %out_row1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_row_base, %lane : !pointers, !lanes -> !pointers
    %t3 = store_ptr_tko weak %out_at, %result, %inside : !pointers, !row, !mask -> token
    return
  }
}
