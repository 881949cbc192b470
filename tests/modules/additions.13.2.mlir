// What 13.2 added.
cuda_tile.module @additions {
  entry @additions(%x: tile<f32>, %n: tile<i32>) {
    %angle = atan2 %x, %x : tile<f32>
    %rough = tanh %x rounding<approx> : tile<f32>
    %negated = negi %n overflow<no_signed_wrap> : tile<i32>
    %scales = constant <f8E8M0FNU: [1.0, 0x00, 0xFE, 0xFF]> : tile<4xf8E8M0FNU>
    %scale = ftof %x rounding<positive_inf> : tile<f32> -> tile<f8E8M0FNU>
    for unsigned %i in (%n to %n, step %n) : tile<i32> {
      %first = print_tko "first\n" -> token
      %second = print_tko "%u\n", %i token=%first : tile<i32> -> token
    }
  }
}
