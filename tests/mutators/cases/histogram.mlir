// Counts 8 keys, which lie `stride` apart, into bins. The bins are reached by a detour of `far`.
!lanes = tile<8xi32>
!pointers = tile<8xptr<i32>>

cuda_tile.module @m {
  entry @histogram(%keys: tile<ptr<i32>>, %bins: tile<ptr<i32>>, %stride: tile<i32>, %far: tile<i64>) {
    %lane = iota : !lanes
    %stride_1 = reshape %stride : tile<i32> -> tile<1xi32>
    %stride_all = broadcast %stride_1 : tile<1xi32> -> tile<8xi32>
    // fires: stride-as-extent
    %at = muli %lane, %stride_all : !lanes
    %keys_1 = reshape %keys : tile<ptr<i32>> -> tile<1xptr<i32>>
    %keys_all = broadcast %keys_1 : tile<1xptr<i32>> -> tile<8xptr<i32>>
    %from = offset %keys_all, %at : !pointers, !lanes -> !pointers
    %key, %read = load_ptr_tko weak %from : !pointers -> !lanes, token
    %back = negi %far : tile<i64>
    // fires: offset-wraps-32
    %away = offset %bins, %far : tile<ptr<i32>>, tile<i64> -> tile<ptr<i32>>
    %home = offset %away, %back : tile<ptr<i32>>, tile<i64> -> tile<ptr<i32>>
    %home_1 = reshape %home : tile<ptr<i32>> -> tile<1xptr<i32>>
    %home_all = broadcast %home_1 : tile<1xptr<i32>> -> tile<8xptr<i32>>
    // fires: gather-as-contiguous
    %to = offset %home_all, %key : !pointers, !lanes -> !pointers
    %one = constant <i32: 1> : !lanes
    // fires: atomic-as-plain-store, atomic-mode-replaced, store-dropped
    %old, %counted = atomic_rmw_tko relaxed device %to, add, %one : !pointers, !lanes -> !lanes, token
    return
  }
}
