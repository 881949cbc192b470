module @m {
  entry @k(%p: tile<ptr<i8>>) {
    %byte, %t = load_ptr_tko weak %p : tile<ptr<i8>> -> tile<i8>, token
    %one = reshape %byte : tile<i8> -> tile<1xi8>
    %nibbles = unpack %one : tile<1xi8> -> tile<2xi4>
    %last = loop iter_values(%carried = %nibbles) : tile<2xi4> -> tile<2xi4> {
      break %carried : tile<2xi4>
    }
    %packed = pack %last : tile<2xi4> -> tile<1xi8>
    %value = reshape %packed : tile<1xi8> -> tile<i8>
    %u = print_tko "%d", %value : tile<i8> -> token
  }
}
