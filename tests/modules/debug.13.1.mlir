// Debug information: each kind of scope, and a chain of inlined calls.
#file = #cuda_tile.di_file<"kernel.py" in "/src/caf\C3\A9">
#unit = #cuda_tile.di_compile_unit<file = #file>
#main = #cuda_tile.di_subprogram<file = #file, line = 10, name = "main", linkageName = "main_1", compileUnit = #unit, scopeLine = 11>
#helper = #cuda_tile.di_subprogram<file = #file, line = 2, name = "helper", linkageName = "helper", compileUnit = #unit>
#block = #cuda_tile.di_lexical_block<scope = #main, file = #file, line = 12, column = 4>
#inner = #cuda_tile.di_lexical_block<scope = #block, file = #file, line = 13>
cuda_tile.module @debug {
  entry @main_1(%c: tile<i1>, %n: tile<i32>) {
    %a = addi %n, %n : tile<i32> loc(#in_block)
    %b = muli %a, %n : tile<i32> loc(callsite(#in_helper at #in_inner))
    %r = if %c -> (tile<i32>) {
      %d = subi %a, %b : tile<i32> loc(callsite(#in_helper at callsite(#recursion at #in_block)))
      yield %d : tile<i32> loc(#in_inner)
    } else {
      yield %a : tile<i32> loc(unknown)
    } loc(#in_block)
    return loc(#start)
  } loc(#start)
}
#start = #cuda_tile.di_loc<loc("kernel.py":10:0) in #main>
#in_block = #cuda_tile.di_loc<loc("kernel.py":12:8) in #block>
#in_inner = #cuda_tile.di_loc<loc("kernel.py":13:12) in #inner>
#in_helper = #cuda_tile.di_loc<loc("kernel.py":3:4) in #helper>
#recursion = #cuda_tile.di_loc<loc("kernel.py":4:11) in #helper>
