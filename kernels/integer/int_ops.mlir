// Each integer op and conversion on a pair of i32, folded into one word as h = 31 h + term. The
// factor is odd, so a change to any one term changes the word.
!vector = !cuda_tile.tensor_view<?xi32, strides=[1]>
!padded = !cuda_tile.partition_view<tile=(128), padding_value = zero, !vector>
!tiles = !cuda_tile.partition_view<tile=(128), !vector>
!words = !cuda_tile.tile<128xi32>

cuda_tile.module @integer {
  entry @int_ops(%a_data: tile<ptr<i32>>, %b_data: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a_data, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_vector = make_tensor_view %b_data, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !padded
    %b_tiles = make_partition_view %b_vector : !padded
    %a, %t0 = load_view_tko weak %a_tiles[%block] : !padded, tile<i32> -> !words, token
    %b, %t1 = load_view_tko weak %b_tiles[%block] : !padded, tile<i32> -> !words, token

    %c1 = constant <i32: 1> : !words
    %c3 = constant <i32: 3> : !words
    %c5 = constant <i32: 5> : !words
    %c7 = constant <i32: 7> : !words
    %divisor = ori %b, %c1 : !words
    %sum = addi %a, %b : !words
    %difference = subi %a, %b : !words
    %product = muli %a, %b : !words
    %high_product = mulhii %a, %b : !words
    %quotient = divi %a, %divisor signed : !words
    %remainder = remi %a, %divisor signed : !words
    %unsigned_quotient = divi %a, %divisor unsigned : !words
    %unsigned_remainder = remi %a, %divisor unsigned : !words
    %larger = maxi %a, %b signed : !words
    %smaller = mini %a, %b unsigned : !words
    %magnitude = absi %a : !words
    %negated = negi %b : !words
    %both = andi %a, %b : !words
    %either = ori %a, %b : !words
    %differing = xori %a, %b : !words
    %raised = shli %a, %c3 : !words
    %lowered = shri %a, %c5 signed : !words
    %logical = shri %a, %c7 unsigned : !words

    %is_less = cmpi less_than %a, %b, signed : !words -> tile<128xi1>
    %less = exti %is_less unsigned : tile<128xi1> -> !words
    %is_within = cmpi less_than_or_equal %a, %b, unsigned : !words -> tile<128xi1>
    %chosen = select %is_within, %a, %c7 : tile<128xi1>, !words
    %byte = trunci %a : !words -> tile<128xi8>
    %low_byte = exti %byte signed : tile<128xi8> -> !words
    %half = trunci %b : !words -> tile<128xi16>
    %low_half = exti %half unsigned : tile<128xi16> -> !words
    %single = itof %a signed : !words -> tile<128xf32>
    %float_bits = bitcast %single : tile<128xf32> -> !words
    %double = itof %b signed : !words -> tile<128xf64>
    %three_eighths = constant <f64: 0.375> : tile<128xf64>
    %part = mulf %double, %three_eighths : tile<128xf64>
    %scaled = ftoi %part signed : tile<128xf64> -> !words

    %c31 = constant <i32: 31> : !words
    %m1 = muli %sum, %c31 : !words
    %h1 = addi %m1, %difference : !words
    %m2 = muli %h1, %c31 : !words
    %h2 = addi %m2, %product : !words
    %m3 = muli %h2, %c31 : !words
    %h3 = addi %m3, %high_product : !words
    %m4 = muli %h3, %c31 : !words
    %h4 = addi %m4, %quotient : !words
    %m5 = muli %h4, %c31 : !words
    %h5 = addi %m5, %remainder : !words
    %m6 = muli %h5, %c31 : !words
    %h6 = addi %m6, %unsigned_quotient : !words
    %m7 = muli %h6, %c31 : !words
    %h7 = addi %m7, %unsigned_remainder : !words
    %m8 = muli %h7, %c31 : !words
    %h8 = addi %m8, %larger : !words
    %m9 = muli %h8, %c31 : !words
    %h9 = addi %m9, %smaller : !words
    %m10 = muli %h9, %c31 : !words
    %h10 = addi %m10, %magnitude : !words
    %m11 = muli %h10, %c31 : !words
    %h11 = addi %m11, %negated : !words
    %m12 = muli %h11, %c31 : !words
    %h12 = addi %m12, %both : !words
    %m13 = muli %h12, %c31 : !words
    %h13 = addi %m13, %either : !words
    %m14 = muli %h13, %c31 : !words
    %h14 = addi %m14, %differing : !words
    %m15 = muli %h14, %c31 : !words
    %h15 = addi %m15, %raised : !words
    %m16 = muli %h15, %c31 : !words
    %h16 = addi %m16, %lowered : !words
    %m17 = muli %h16, %c31 : !words
    %h17 = addi %m17, %logical : !words
    %m18 = muli %h17, %c31 : !words
    %h18 = addi %m18, %less : !words
    %m19 = muli %h18, %c31 : !words
    %h19 = addi %m19, %chosen : !words
    %m20 = muli %h19, %c31 : !words
    %h20 = addi %m20, %low_byte : !words
    %m21 = muli %h20, %c31 : !words
    %h21 = addi %m21, %low_half : !words
    %m22 = muli %h21, %c31 : !words
    %h22 = addi %m22, %float_bits : !words
    %m23 = muli %h22, %c31 : !words
    %h23 = addi %m23, %scaled : !words

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %h23, %out_tiles[%block] : !words, !tiles, tile<i32> -> token
    return
  }
}
