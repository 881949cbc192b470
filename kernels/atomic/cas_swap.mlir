// A compare-and-swap on each slot of state: it takes val where it held cmp, and old takes what it
// held. A lane whose cmp is negative takes no part.
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<i32>>

cuda_tile.module @atomic {
  entry @cas_swap(%state: tile<ptr<i32>>, %cmp: tile<ptr<i32>>, %val: tile<ptr<i32>>,
                  %old: tile<ptr<i32>>, %n: tile<i32>) {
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
    %cmp1 = reshape %cmp : tile<ptr<i32>> -> tile<1xptr<i32>>
    %cmp_base = broadcast %cmp1 : tile<1xptr<i32>> -> !pointers
    %cmp_at = offset %cmp_base, %index : !pointers, !words -> !pointers
    %expected, %read = load_ptr_tko weak %cmp_at, %live, %absent : !pointers, !flags, !words -> !words, token
    %val1 = reshape %val : tile<ptr<i32>> -> tile<1xptr<i32>>
    %val_base = broadcast %val1 : tile<1xptr<i32>> -> !pointers
    %val_at = offset %val_base, %index : !pointers, !words -> !pointers
    %wanted, %t0 = load_ptr_tko weak %val_at, %live : !pointers, !flags -> !words, token

    %zeros = constant <i32: 0> : !words
    %active = cmpi greater_than_or_equal %expected, %zeros, signed : !words -> !flags
    %state1 = reshape %state : tile<ptr<i32>> -> tile<1xptr<i32>>
    %state_base = broadcast %state1 : tile<1xptr<i32>> -> !pointers
    %state_at = offset %state_base, %index : !pointers, !words -> !pointers
    %held, %t1 = atomic_cas_tko relaxed device %state_at, %expected, %wanted, %active
        : !pointers, !words, !flags -> !words, token
    %old1 = reshape %old : tile<ptr<i32>> -> tile<1xptr<i32>>
    %old_base = broadcast %old1 : tile<1xptr<i32>> -> !pointers
    %old_at = offset %old_base, %index : !pointers, !words -> !pointers
    %t2 = store_ptr_tko weak %old_at, %held, %active : !pointers, !words, !flags -> token
    return
  }
}
