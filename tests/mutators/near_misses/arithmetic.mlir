// Arithmetic that looks like a mutator's site and is not. This kernel is never run.
!ints = tile<8xi32>
!floats = tile<8xf32>
!halves = tile<8xf16>
!mask = tile<8xi1>

cuda_tile.module @m {
  // spares: args-swapped, scalar-frozen
  entry @arithmetic(%whole: tile<i32>, %real: tile<f32>, %half: tile<f16>) {
    %lane = iota : !ints
    %whole_1 = reshape %whole : tile<i32> -> tile<1xi32>
    %n = broadcast %whole_1 : tile<1xi32> -> !ints
    %x = itof %lane signed : !ints -> !floats
    %real_1 = reshape %real : tile<f32> -> tile<1xf32>
    %y = broadcast %real_1 : tile<1xf32> -> !floats
    %three = constant <i32: 3> : !ints

    // A lane number has no sign to lose.
    // spares: shri-always-logical, shri-always-arithmetic, operands-swapped
    %shifted = shri %lane, %three unsigned : !ints
    // spares: exti-sign-flipped
    %wide = exti %lane signed : !ints -> tile<8xi64>
    // spares: signedness-flipped, division-rounding-changed, remf-floored, shift-direction-swapped
    %rest = remi %lane, %three signed : !ints
    // spares: int-op-replaced
    %itself = maxi %n, %n signed : !ints
    // At a tie, either arm is the same number.
    // spares: compare-boundary, tie-break-changed, cmpf-ordering-flipped
    %less = cmpi less_than %lane, %n, signed : !ints -> !mask
    %smaller = select %less, %lane, %n : !mask, !ints
    %always = constant <i1: true> : !mask
    // spares: select-forced
    %first = select %always, %lane, %n : !mask, !ints
    // spares: mask-term-dropped
    %bits = andi %lane, %n : !ints
    // spares: print-args-swapped
    %t0 = print_tko "%d %d %lld", %shifted, %shifted, %wide : !ints, !ints, tile<8xi64> -> token
    %t1 = print_tko "%d %d %d %d %d", %rest, %itself, %smaller, %first, %bits
        : !ints, !ints, !ints, !ints, !ints -> token

    %zero = constant <f32: 0.0> : !floats
    // spares: float-op-replaced, constant-perturbed, rounding-mode-changed
    %same = addf %x, %zero : !floats
    // A square hides the sign.
    // spares: operands-swapped
    %difference = subf %x, %y : !floats
    // spares: nan-propagation-toggled
    %square = mulf %difference, %difference : !floats
    // spares: unary-dropped, math-fn-replaced
    %negated = negf %x : !floats
    %cosine = cos %negated : !floats
    %four = constant <f32: 4.0> : !floats
    // spares: approx-math, rounding-mode-changed, divisor-off-by-one
    %quarter = divf %x, %four : !floats
    // spares: saturation-dropped
    %truncated = ftoi %y signed : !floats -> !ints
    // spares: operand-dropped
    %power = pow %x, %y : !floats
    // spares: bitcast-as-convert
    %unchanged = bitcast %x : !floats -> !floats
    %t2 = print_tko "%f %f %f %f %d %f %f", %same, %square, %cosine, %quarter, %truncated, %power, %unchanged
        : !floats, !floats, !floats, !floats, !ints, !floats, !floats -> token

    %single = ftof %half : tile<f16> -> tile<f32>
    // spares: rounding-step-dropped
    %back = ftof %single : tile<f32> -> tile<f16>
    // spares: ftz-toggled
    %doubled = addf %back, %half : tile<f16>
    %t3 = print_tko "%f", %doubled : tile<f16> -> token

    // A softmax around the sum, and a root of more than an epsilon.
    %sum = reduce %x dim=0 identities=[0.0 : f32] : !floats -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %combined = addf %p, %q : tile<f32>
        yield %combined : tile<f32>
      }
    // spares: accumulator-narrowed, tie-break-changed, reduce-axis-swapped, scan-direction-flipped, scan-exclusive
    %peak = reduce %x dim=0 identities=[0xFF800000 : f32] : !floats -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %combined = maxf %p, %q : tile<f32>
        yield %combined : tile<f32>
      }
    // spares: reduce-half-dropped
    %only = reduce %real_1 dim=0 identities=[0.0 : f32] : tile<1xf32> -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %combined = addf %p, %q : tile<f32>
        yield %combined : tile<f32>
      }
    %centred = subf %real, %sum : tile<f32>
    // spares: softmax-no-max-subtract
    %weight = exp %centred : tile<f32>
    // spares: online-rescale-dropped
    %weighted = mulf %only, %weight : tile<f32>
    %one = constant <f32: 1.0> : tile<f32>
    // spares: epsilon-dropped
    %raised = addf %peak, %one : tile<f32>
    %root = sqrt %raised : tile<f32>
    %t4 = print_tko "%f %f", %weighted, %root : tile<f32>, tile<f32> -> token

    %row = reshape %lane : !ints -> tile<1x8xi32>
    // spares: permute-dropped
    %column = permute %row [1, 0] : tile<1x8xi32> -> tile<8x1xi32>
    // spares: broadcast-axis-swapped
    %oblong = broadcast %column : tile<8x1xi32> -> tile<8x2xi32>
    // spares: cat-operands-swapped
    %twice = cat %lane, %lane dim = 0 : !ints, !ints -> tile<16xi32>
    // spares: pack-halves-swapped, unpack-halves-swapped
    %bytes = pack %lane : !ints -> tile<32xi8>
    %t5 = print_tko "%d %d %d", %oblong, %twice, %bytes : tile<8x2xi32>, tile<16xi32>, tile<32xi8> -> token

    %oblong_real = itof %oblong signed : tile<8x2xi32> -> tile<8x2xf32>
    %left = ftof %oblong_real : tile<8x2xf32> -> tile<8x2xf8E4M3FN>
    %right = reshape %left : tile<8x2xf8E4M3FN> -> tile<2x8xf8E4M3FN>
    %nothing = constant <f32: 0.0> : tile<8x8xf32>
    // spares: mma-accumulator-dropped, mma-operand-transposed, mma-inputs-narrowed, mma-scale-dropped
    %product = mmaf %left, %right, %nothing : tile<8x2xf8E4M3FN>, tile<2x8xf8E4M3FN>, tile<8x8xf32>
    %t6 = print_tko "%f", %product : tile<8x8xf32> -> token
    // spares: product-narrowed
    %rounded_anyway = mmaf %left, %right, %product : tile<8x2xf8E4M3FN>, tile<2x8xf8E4M3FN>, tile<8x8xf32>
    %rounded = ftof %rounded_anyway : tile<8x8xf32> -> tile<8x8xf16>
    %c1 = constant <i32: 1> : tile<i32>
    %total = for %i in (%c1 to %whole, step %c1) : tile<i32> iter_values(%so_far = %nothing) -> (tile<8x8xf32>) {
      // spares: product-narrowed
      %next = mmaf %left, %right, %so_far : tile<8x2xf8E4M3FN>, tile<2x8xf8E4M3FN>, tile<8x8xf32>
      continue %next : tile<8x8xf32>
    }
    // spares: subtrahend-narrowed
    %below = subf %real, %peak : tile<f32>
    %t7 = print_tko "%f %f %f", %rounded, %total, %below : tile<8x8xf16>, tile<8x8xf32>, tile<f32> -> token
    return
  }
}
