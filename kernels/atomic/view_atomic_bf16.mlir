// A histogram in bf16, by atomic_red_view_tko, which needs sm_90 for that format. A block counts
// how often each of 16 bins occurs in its 64 values. Totals up to 256 are exact in any order.
!words = tile<64xi32>
!flags = tile<64xi1>
!pointers = tile<64xptr<i32>>
!band = tile<16xi32>
!pairs = tile<64x16xi32>
!vector = tensor_view<?xbf16, strides=[1]>
!tiles = partition_view<tile=(16), !vector>

cuda_tile.module @atomic {
  entry @view_atomic_bf16(%x: tile<ptr<i32>>, %counts: tile<ptr<bf16>>, %n: tile<i32>,
                          %bins: tile<i32>) {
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

    %real = itof %count signed : !band -> tile<16xbf16>
    %counts_vector = make_tensor_view %counts, shape = [%bins], strides = [1] : tile<i32> -> !vector
    %counts_tiles = make_partition_view %counts_vector : !tiles
    %t0 = atomic_red_view_tko relaxed device %counts_tiles[%band], addf, %real
        : tile<16xbf16>, !tiles, tile<i32> -> token
    return
  }
}
