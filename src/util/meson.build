util_dep = declare_dependency(
  link_with: static_library('util', files('base.c', 'log.c'), include_directories: inc),
  include_directories: inc,
  dependencies: libm,
)
