util_dep = declare_dependency(
  link_with: static_library('util',
    files(
      'base.c', 'calendar.c', 'color.c', 'descriptor.c', 'keyword.c', 'log.c', 'progress.c',
      'socket.c', 'text.c', 'text_decode.c', 'thread.c', 'timer.c', 'value.c',
    ),
    include_directories: inc,
    dependencies: libsystemd,
  ),
  include_directories: inc,
  dependencies: [libm, libsystemd, threads],
)

# Apart from the rest, so that only the programs which speak JSON link jansson.
json_dep = declare_dependency(
  link_with: static_library('json', files('json.c'), dependencies: [util_dep, jansson]),
  dependencies: [util_dep, jansson],
)
