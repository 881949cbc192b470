// Every float op, conversion and matrix product, with each value of its attributes.
!f = tile<f32>
cuda_tile.module @floats {
  entry @arithmetic(%a: !f, %b: !f) {
    %abs = absf %a : !f
    %neg = negf %a : !f
    %ceil = ceil %a : !f
    %floor = floor %a : !f
    %add0 = addf %a, %b : !f
    %add1 = addf %a, %b rounding<zero> flush_to_zero : !f
    %sub = subf %a, %b rounding<negative_inf> flush_to_zero : !f
    %mul = mulf %a, %b rounding<positive_inf> flush_to_zero : !f
    %div0 = divf %a, %b rounding<approx> flush_to_zero : !f
    %div1 = divf %a, %b rounding<full> : !f
    %fma = fma %a, %b, %neg rounding<zero> flush_to_zero : !f
    %rem = remf %a, %b : !f
    %max = maxf %a, %b flush_to_zero propagate_nan : !f
    %min0 = minf %a, %b propagate_nan : !f
    %min1 = minf %a, %b flush_to_zero : !f
    %less = cmpf less_than ordered %a, %b : !f -> tile<i1>
    %differ = cmpf not_equal unordered %a, %b : !f -> tile<i1>
  }
  entry @functions(%a: !f, %b: !f) {
    %sqrt = sqrt %a rounding<approx> flush_to_zero : !f
    %rsqrt = rsqrt %a flush_to_zero : !f
    %exp = exp %a : !f
    %exp2 = exp2 %a flush_to_zero : !f
    %log = log %a : !f
    %log2 = log2 %a : !f
    %sin = sin %a : !f
    %cos = cos %a : !f
    %tan = tan %a : !f
    %sinh = sinh %a : !f
    %cosh = cosh %a : !f
    %tanh = tanh %a : !f
    %power = fpowf %a, %b : !f
  }
  entry @conversions(%x: !f, %n: tile<i32>, %p: tile<ptr<f32>>) {
    %bits = bitcast %x : !f -> tile<i32>
    %wide = exti %n unsigned : tile<i32> -> tile<i64>
    %narrow = trunci %n overflow<no_signed_wrap> : tile<i32> -> tile<i8>
    %half = ftof %x : !f -> tile<bf16>
    %whole = ftoi %x signed : !f -> tile<i16>
    %real = itof %n unsigned : tile<i32> -> tile<f64>
    %address = ptr_to_int %p : tile<ptr<f32>> -> tile<i64>
    %pointer = int_to_ptr %address : tile<i64> -> tile<ptr<f16>>
    %bytes = ptr_to_ptr %pointer : tile<ptr<f16>> -> tile<ptr<i8>>
  }
  entry @products() {
    %a = constant <f16: 1.0> : tile<4x8xf16>
    %b = constant <f16: 2.0> : tile<8x2xf16>
    %c = constant <f32: 0.0> : tile<4x2xf32>
    %real = mmaf %a, %b, %c : tile<4x8xf16>, tile<8x2xf16>, tile<4x2xf32>
    %i = constant <i8: 1> : tile<2x4x8xi8>
    %j = constant <i8: -1> : tile<2x8x2xi8>
    %k = constant <i32: 0> : tile<2x4x2xi32>
    %batch0 = mmai %i, %j, %k unsigned signed : tile<2x4x8xi8>, tile<2x8x2xi8>, tile<2x4x2xi32>
    %batch1 = mmai %i, %j, %k signed unsigned : tile<2x4x8xi8>, tile<2x8x2xi8>, tile<2x4x2xi32>
  }
}
