// Every integer op, with each value of its attributes.
!v = tile<4xi32>
cuda_tile.module @integers {
  entry @arithmetic() {
    %a = iota : !v
    %b = constant <i32: [1, -2, 3, 2147483647]> : !v
    %absi = absi %b : !v
    %negi = negi %b : !v
    %add0 = addi %a, %b : !v
    %add1 = addi %a, %b overflow<no_signed_wrap> : !v
    %add2 = addi %a, %b overflow<no_unsigned_wrap> : !v
    %add3 = addi %a, %b overflow<no_wrap> : !v
    %sub = subi %a, %b overflow<no_signed_wrap> : !v
    %mul = muli %a, %b overflow<no_unsigned_wrap> : !v
    %high = mulhii %a, %b : !v
    %div0 = divi %a, %b signed : !v
    %div1 = divi %a, %b signed rounding<negative_inf> : !v
    %div2 = divi %a, %b unsigned rounding<positive_inf> : !v
    %rem = remi %a, %b unsigned : !v
    %max = maxi %a, %b signed : !v
    %min = mini %a, %b unsigned : !v
    %and = andi %a, %b : !v
    %or = ori %a, %b : !v
    %xor = xori %a, %b : !v
    %left = shli %b, %a overflow<no_wrap> : !v
    %right = shri %b, %a signed : !v
  }
  entry @comparisons(%a: tile<i64>, %b: tile<i64>) {
    %eq = cmpi equal %a, %b, signed : tile<i64> -> tile<i1>
    %ne = cmpi not_equal %a, %b, unsigned : tile<i64> -> tile<i1>
    %lt = cmpi less_than %a, %b, signed : tile<i64> -> tile<i1>
    %le = cmpi less_than_or_equal %a, %b, unsigned : tile<i64> -> tile<i1>
    %gt = cmpi greater_than %a, %b, signed : tile<i64> -> tile<i1>
    %ge = cmpi greater_than_or_equal %a, %b, unsigned : tile<i64> -> tile<i1>
    %chosen = select %lt, %a, %b : tile<i1>, tile<i64>
  }
  entry @assumptions(%n: tile<i32>, %p: tile<ptr<f32>>) {
    %a = constant <i16: 0> : tile<4x8xi16>
    %aligned = assume div_by<16>, %p : tile<ptr<f32>>
    %rows = assume div_by<4, every 4 along 1>, %a : tile<4x8xi16>
    %groups = assume same_elements<[2, 4]>, %a : tile<4x8xi16>
    %above = assume bounded<-5, ?>, %n : tile<i32>
    %below = assume bounded<?, 100>, %n : tile<i32>
    %within = assume bounded<0, 0>, %n : tile<i32>
    %anything = assume bounded<?, ?>, %n : tile<i32>
  }
}
