// The square roots of at most 128 values by Newton's iteration from 1, then the number of updates.
// The loop ends when |y y - x| < eps in every lane, or after `fuel` rounds. Lanes past n hold 1,
// which is its own root.
!run = tile<128xf32>
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<f32>>

cuda_tile.module @control {
  entry @loop_until(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %eps: tile<f32>,
                    %fuel: tile<i32>) {
    %lane = iota : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !words
    %live = cmpi less_than %lane, %ends, signed : !words -> !flags
    %ones = constant <f32: 1.0> : !run
    %halves = constant <f32: 0.5> : !run
    %x1 = reshape %x : tile<ptr<f32>> -> tile<1xptr<f32>>
    %x_base = broadcast %x1 : tile<1xptr<f32>> -> !pointers
    %x_at = offset %x_base, %lane : !pointers, !words -> !pointers
    %value, %t0 = load_ptr_tko weak %x_at, %live, %ones : !pointers, !flags, !run -> !run, token

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %roots, %rounds = loop iter_values(%guess = %ones, %round = %c0)
        : !run, tile<i32> -> !run, tile<i32> {
      %quotient = divf %value, %guess : !run
      %sum = addf %guess, %quotient : !run
      %next_guess = mulf %sum, %halves : !run

      %square = mulf %guess, %guess : !run
      %residual = subf %square, %value : !run
      %error = absf %residual : !run
      %worst = reduce %error dim=0 identities=[0.0 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = maxf %p, %q propagate_nan : tile<f32>
          yield %r : tile<f32>
        }
      %settled = cmpf less_than ordered %worst, %eps : tile<f32> -> tile<i1>
      %spent = cmpi greater_than_or_equal %round, %fuel, signed : tile<i32> -> tile<i1>
      %done = ori %settled, %spent : tile<i1>
      if %done {
        break %guess, %round : !run, tile<i32>
      }
      %next_round = addi %round, %c1 : tile<i32>
      continue %next_guess, %next_round : !run, tile<i32>
    }

    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %lane : !pointers, !words -> !pointers
    %t1 = store_ptr_tko weak %out_at, %roots, %live : !pointers, !run, !flags -> token
    %count = itof %rounds signed : tile<i32> -> tile<f32>
    %count1 = reshape %count : tile<f32> -> tile<1xf32>
    %counts = broadcast %count1 : tile<1xf32> -> !run
    %counts_at = offset %out_at, %ends : !pointers, !words -> !pointers
    %t2 = store_ptr_tko weak %counts_at, %counts, %live : !pointers, !run, !flags -> token
    return
  }
}
