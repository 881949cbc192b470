# What pip's wheel holds besides python/tileref. The package is a prefix like any other, so the
# program finds the corpus in it as it does after `cmake --install`.
install(TARGETS tileref LIBRARY DESTINATION tileref)
install(TARGETS tileref-mutate RUNTIME DESTINATION tileref/bin)
install(DIRECTORY kernels DESTINATION tileref/share/tileref-mutate)
install(DIRECTORY ${notices} DESTINATION tileref)
