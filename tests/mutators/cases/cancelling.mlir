// Prints a - b, a * a - b, b - a * a, and a times itself as matrices.
!matrix = tile<1x1xf32>

cuda_tile.module @m {
  entry @cancelling(%a: tile<f32>, %b: tile<f32>) {
    // fires: subtrahend-narrowed
    %plain = subf %a, %b : tile<f32>
    %minus_a = negf %a : tile<f32>
    %minus_b = negf %b : tile<f32>
    // fires: subtrahend-narrowed
    %fused = fma %a, %a, %minus_b : tile<f32>
    // fires: subtrahend-narrowed
    %reversed = fma %minus_a, %a, %b : tile<f32>
    %operand = reshape %a : tile<f32> -> !matrix
    %zero = constant <f32: 0.0> : !matrix
    // fires: product-narrowed
    %product = mmaf %operand, %operand, %zero : !matrix, !matrix, !matrix
    %square = reshape %product : !matrix -> tile<f32>
    %printed = print_tko "%.0f %.0f %.0f %.0f\n", %plain, %fused, %reversed, %square
        : tile<f32>, tile<f32>, tile<f32>, tile<f32> -> token
    return
  }
}
