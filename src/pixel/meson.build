pixel_dep = declare_dependency(
  link_with: static_library('pixel', files('frame.c'), dependencies: spec_dep),
  dependencies: [spec_dep, threads],
)
