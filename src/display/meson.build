display_dependencies = [pixel_dep, libsystemd, dependency('libudev')]
display_dep = declare_dependency(
  link_with: static_library('display', files('display.c', 'head.c', 'headless.c'),
    dependencies: display_dependencies,
  ),
  dependencies: display_dependencies,
)
