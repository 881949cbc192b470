// The Collatz steps that take each of at most 128 values to 1, then the rounds that the loop ran,
// as i16. The loop ends when no lane is moving, or after `fuel` rounds.
!words = !cuda_tile.tile<128xi32>
!flags = !cuda_tile.tile<128xi1>
!pointers = !cuda_tile.tile<128xptr<i32>>
!shorts = !cuda_tile.tile<128xi16>
!short_pointers = !cuda_tile.tile<128xptr<i16>>

cuda_tile.module @control {
  entry @loop_count(%x: tile<ptr<i32>>, %out: tile<ptr<i16>>, %n: tile<i32>, %fuel: tile<i32>) {
    %lane = iota : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !words
    %live = cmpi less_than %lane, %ns, signed : !words -> !flags
    %zeros = constant <i32: 0> : !words
    %ones = constant <i32: 1> : !words
    %threes = constant <i32: 3> : !words
    %x1 = reshape %x : tile<ptr<i32>> -> tile<1xptr<i32>>
    %xs = broadcast %x1 : tile<1xptr<i32>> -> !pointers
    %x_at = offset %xs, %lane : !pointers, !words -> !pointers
    %start, %t0 = load_ptr_tko weak %x_at, %live, %ones : !pointers, !flags, !words -> !words, token

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %counts, %rounds = loop iter_values(%value = %start, %steps = %zeros, %round = %c0)
        : !words, !words, tile<i32> -> !words, tile<i32> {
      %moving = cmpi not_equal %value, %ones, signed : !words -> !flags
      %step = exti %moving unsigned : !flags -> !words
      %any_moving = reduce %step dim=0 identities=[0 : i32] : !words -> tile<i32>
        (%p: tile<i32>, %q: tile<i32>) {
          %r = maxi %p, %q unsigned : tile<i32>
          yield %r : tile<i32>
        }
      %settled = cmpi equal %any_moving, %c0, signed : tile<i32> -> tile<i1>
      %spent = cmpi greater_than_or_equal %round, %fuel, signed : tile<i32> -> tile<i1>
      %done = ori %settled, %spent : tile<i1>
      if %done {
        break %steps, %round : !words, tile<i32>
      }

      %is_odd = trunci %value : !words -> !flags
      %tripled = muli %value, %threes : !words
      %raised = addi %tripled, %ones : !words
      %halved = shri %value, %ones signed : !words
      %successor = select %is_odd, %raised, %halved : !flags, !words
      %next_value = select %moving, %successor, %value : !flags, !words
      %next_steps = addi %steps, %step : !words
      %next_round = addi %round, %c1 : tile<i32>
      continue %next_value, %next_steps, %next_round : !words, !words, tile<i32>
    }

    %out1 = reshape %out : tile<ptr<i16>> -> tile<1xptr<i16>>
    %outs = broadcast %out1 : tile<1xptr<i16>> -> !short_pointers
    %counts_at = offset %outs, %lane : !short_pointers, !words -> !short_pointers
    %short_counts = trunci %counts : !words -> !shorts
    %t1 = store_ptr_tko weak %counts_at, %short_counts, %live : !short_pointers, !shorts, !flags -> token
    %short_rounds = trunci %rounds : tile<i32> -> tile<i16>
    %rounds1 = reshape %short_rounds : tile<i16> -> tile<1xi16>
    %all_rounds = broadcast %rounds1 : tile<1xi16> -> !shorts
    %rounds_at = offset %counts_at, %ns : !short_pointers, !words -> !short_pointers
    %t2 = store_ptr_tko weak %rounds_at, %all_rounds, %live : !short_pointers, !shorts, !flags -> token
    return
  }
}
