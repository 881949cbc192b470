// The formats of less than a byte, and scaled products.
cuda_tile.module @formats {
  entry @nibbles() {
    %bytes = iota : tile<8xi8>
    %nibbles = unpack %bytes : tile<8xi8> -> tile<16xi4>
    %wide = exti %nibbles signed : tile<16xi4> -> tile<16xi32>
    %again = trunci %wide : tile<16xi32> -> tile<16xi4>
    %packed = pack %again : tile<16xi4> -> tile<8xi8>
    %few = constant <f4E2M1FN: [0.5, -6.0, 1.5, 0.0]> : tile<4xf4E2M1FN>
    %many = constant <f4E2M1FN: [
      0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0,
      0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0,
      -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0,
      -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5,
      -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5,
      0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5,
      0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5, -6.0, -6.0, -6.0,
      0.5, 0.5, 0.5, -6.0, -6.0, -6.0, 0.5, 0.5, 0.5]> : tile<128xf4E2M1FN>
  }
  entry @products() {
    %a = constant <f4E2M1FN: 1.0> : tile<4x32xf4E2M1FN>
    %b = constant <f4E2M1FN: -0.5> : tile<32x8xf4E2M1FN>
    %c = constant <f32: 0.0> : tile<4x8xf32>
    %sa = constant <f8E4M3FN: 2.0> : tile<4x2xf8E4M3FN>
    %sb = constant <f8E4M3FN: 0.5> : tile<2x8xf8E4M3FN>
    %scaled = mmaf_scaled %a, %b, %c, %sa, %sb : tile<4x32xf4E2M1FN>, tile<32x8xf4E2M1FN>,
        tile<4x8xf32>, tile<4x2xf8E4M3FN>, tile<2x8xf8E4M3FN>
    %fast = mmaf %sa, %sb, %c fast_acc : tile<4x2xf8E4M3FN>, tile<2x8xf8E4M3FN>, tile<4x8xf32>
    %rough = exp %c rounding<approx> : tile<4x8xf32>
  }
}
