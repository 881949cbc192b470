// The nine reductions of atomic_red_view_tko. A block counts how often each of 16 bins occurs in
// its 64 values. `add` takes in those counts, and the other eight the counts less bias, whose
// negative lanes tell signed from unsigned.
!words = tile<64xi32>
!flags = tile<64xi1>
!pointers = tile<64xptr<i32>>
!band = tile<16xi32>
!pairs = tile<64x16xi32>
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(16), !vector>
!real_vector = tensor_view<?xf64, strides=[1]>
!real_tiles = partition_view<tile=(16), !real_vector>

cuda_tile.module @atomic {
  entry @view_atomic(%x: tile<ptr<i32>>, %add: tile<ptr<i32>>, %and: tile<ptr<i32>>,
                     %or: tile<ptr<i32>>, %xor: tile<ptr<i32>>, %max: tile<ptr<i32>>,
                     %min: tile<ptr<i32>>, %umax: tile<ptr<i32>>, %umin: tile<ptr<i32>>,
                     %addf: tile<ptr<f64>>, %n: tile<i32>, %bins: tile<i32>, %bias: tile<i32>) {
    %block, %band, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 64> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %ends, signed : !words -> !flags
    %absent = constant <i32: -1> : !words
    %x1 = reshape %x : tile<ptr<i32>> -> tile<1xptr<i32>>
    %x_base = broadcast %x1 : tile<1xptr<i32>> -> !pointers
    %x_at = offset %x_base, %index : !pointers, !words -> !pointers
    %value, %read = load_ptr_tko weak %x_at, %live, %absent : !pointers, !flags, !words -> !words, token

    %band_width = constant <i32: 16> : tile<i32>
    %first_bin = muli %band, %band_width : tile<i32>
    %first_bin1 = reshape %first_bin : tile<i32> -> tile<1xi32>
    %first_bins = broadcast %first_bin1 : tile<1xi32> -> !band
    %place = iota : !band
    %bin = addi %first_bins, %place : !band
    %bin_row = reshape %bin : !band -> tile<1x16xi32>
    %every_bin = broadcast %bin_row : tile<1x16xi32> -> !pairs
    %value_column = reshape %value : !words -> tile<64x1xi32>
    %every_value = broadcast %value_column : tile<64x1xi32> -> !pairs
    %matches = cmpi equal %every_value, %every_bin, signed : !pairs -> tile<64x16xi1>
    %hits = exti %matches unsigned : tile<64x16xi1> -> !pairs
    %count = reduce %hits dim=0 identities=[0 : i32] : !pairs -> !band
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }

    %add_vector = make_tensor_view %add, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %add_tiles = make_partition_view %add_vector : !tiles
    %t0 = atomic_red_view_tko relaxed device %add_tiles[%band], add, %count
        : !band, !tiles, tile<i32> -> token

    %bias1 = reshape %bias : tile<i32> -> tile<1xi32>
    %biases = broadcast %bias1 : tile<1xi32> -> !band
    %biased = subi %count, %biases : !band
    %and_vector = make_tensor_view %and, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %and_tiles = make_partition_view %and_vector : !tiles
    %t1 = atomic_red_view_tko relaxed device %and_tiles[%band], and, %biased
        : !band, !tiles, tile<i32> -> token
    %or_vector = make_tensor_view %or, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %or_tiles = make_partition_view %or_vector : !tiles
    %t2 = atomic_red_view_tko relaxed device %or_tiles[%band], or, %biased : !band, !tiles, tile<i32> -> token
    %xor_vector = make_tensor_view %xor, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %xor_tiles = make_partition_view %xor_vector : !tiles
    %t3 = atomic_red_view_tko relaxed device %xor_tiles[%band], xor, %biased
        : !band, !tiles, tile<i32> -> token
    %max_vector = make_tensor_view %max, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %max_tiles = make_partition_view %max_vector : !tiles
    %t4 = atomic_red_view_tko relaxed device %max_tiles[%band], max, %biased
        : !band, !tiles, tile<i32> -> token
    %min_vector = make_tensor_view %min, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %min_tiles = make_partition_view %min_vector : !tiles
    %t5 = atomic_red_view_tko relaxed device %min_tiles[%band], min, %biased
        : !band, !tiles, tile<i32> -> token
    %umax_vector = make_tensor_view %umax, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %umax_tiles = make_partition_view %umax_vector : !tiles
    %t6 = atomic_red_view_tko relaxed device %umax_tiles[%band], umax, %biased
        : !band, !tiles, tile<i32> -> token
    %umin_vector = make_tensor_view %umin, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %umin_tiles = make_partition_view %umin_vector : !tiles
    %t7 = atomic_red_view_tko relaxed device %umin_tiles[%band], umin, %biased
        : !band, !tiles, tile<i32> -> token

    %real = itof %biased signed : !band -> tile<16xf64>
    %addf_vector = make_tensor_view %addf, shape = [%bins], strides = [1] : tile<i32> -> !real_vector
    %addf_tiles = make_partition_view %addf_vector : !real_tiles
    %t8 = atomic_red_view_tko relaxed device %addf_tiles[%band], addf, %real
        : tile<16xf64>, !real_tiles, tile<i32> -> token
    return
  }
}
