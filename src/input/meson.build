input_dependencies = [
  config_dep, libm, threads, libsystemd, dependency('libudev'),
  dependency('libinput', include_type: 'system'), dependency('libevdev', include_type: 'system'),
]
input_dep = declare_dependency(
  link_with: static_library('input',
    files('gesture.c', 'grab.c', 'reader.c', 'seat.c', 'terminal.c', 'trigger.c'),
    dependencies: input_dependencies,
  ),
  dependencies: input_dependencies,
)
