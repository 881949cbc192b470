// Counts how often each of 0 to bins - 1 occurs in x, by atomics on counts that start at zero.
// Other values are ignored; compared as unsigned, a negative one is too large.
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<i32>>

cuda_tile.module @atomic {
  entry @histogram(%x: tile<ptr<i32>>, %counts: tile<ptr<i32>>, %n: tile<i32>, %bins: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 128> : tile<i32>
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
    %bin, %read = load_ptr_tko weak %x_at, %live, %absent : !pointers, !flags, !words -> !words, token

    %bins1 = reshape %bins : tile<i32> -> tile<1xi32>
    %limits = broadcast %bins1 : tile<1xi32> -> !words
    %counted = cmpi less_than %bin, %limits, unsigned : !words -> !flags
    %counts1 = reshape %counts : tile<ptr<i32>> -> tile<1xptr<i32>>
    %counts_base = broadcast %counts1 : tile<1xptr<i32>> -> !pointers
    %counts_at = offset %counts_base, %bin : !pointers, !words -> !pointers
    %ones = constant <i32: 1> : !words
    %before, %added = atomic_rmw_tko relaxed device %counts_at, add, %ones, %counted
        : !pointers, !words, !flags -> !words, token
    return
  }
}
